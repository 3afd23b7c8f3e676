// The gradient coding scene: each worker's subsets, the timeline of one iteration, every code's
// expected time, and the training loss.
import { drawBox } from "#web/chart/axes.js";
import { counted, formatFixed } from "#web/chart/numbers.js";
import { around, axisUnder, chart } from "#web/demo/draw/chart.js";
import {
  HEIGHT,
  TYPE,
  WIDTH,
  formatTime,
  heading,
  legend,
  stroke,
  write,
} from "#web/demo/draw/pen.js";
import { drawTimeline, fateLooks, horizonOf, momentsOf } from "#web/demo/draw/timeline.js";
import { colours, looksOf } from "#web/demo/theme.js";

/**
 * @import { Group } from "#web/chart/text.js"
 * @import { Code, Gradient } from "#web/demo/protocol.js"
 * @import { Context, Picture } from "#web/demo/stage.js"
 */

const HOLDS = { left: 46, right: 250, top: 52, bottom: 250 };
const LANES = { ...HOLDS, left: 320, right: WIDTH - 12 };
const TABLE = { left: 46, right: 440, top: 366, bottom: HEIGHT - 26 };
const LOSS = { ...TABLE, left: 520, right: WIDTH - 12 };
const DASHES = ["2 4", "8 4", undefined];

/** @type {(a: Code, b: Code) => boolean} */
const same = (a, b) => a.d === b.d && a.m === b.m;

/**
 * @param {Group} parent
 * @param {Gradient} gradient
 */
function drawHolds(parent, { holds, workers, d }) {
  heading(parent, "Who holds which data", [HOLDS.left, HOLDS.top - 13]);
  const [width, height] = [
    (HOLDS.right - HOLDS.left) / workers,
    (HOLDS.bottom - HOLDS.top) / workers,
  ];
  for (const [worker, subset] of d3.cross(d3.range(workers), d3.range(workers))) {
    const [left, top] = [HOLDS.left + subset * width, HOLDS.top + worker * height];
    const cell = { left, right: left + width - 2, top: top + 1, bottom: top + height - 1 };
    drawBox(parent, cell, holds[worker].includes(subset) ? colours.accent : colours.panel);
  }
  const middle = (HOLDS.top + HOLDS.bottom) / 2;
  write(parent, "workers", [-middle, HOLDS.left - 16], { anchor: "middle" }).attr(
    "transform",
    "rotate(-90)",
  );
  write(parent, `subsets: d = ${d} each`, [(HOLDS.left + HOLDS.right) / 2, HOLDS.bottom + 15], {
    anchor: "middle",
  });
}

/**
 * @param {Group} parent
 * @param {Gradient} gradient
 * @param {Context["edit"]} edit
 */
function drawTable(parent, gradient, edit) {
  const { table, best, workers } = gradient;
  const [width, height] = [
    (TABLE.right - TABLE.left) / workers,
    (TABLE.bottom - TABLE.top) / workers,
  ];
  const outlines = {
    chosen: { colour: colours.ink, weight: 3 },
    best: { colour: colours.bad, weight: 2.5, dash: "4 2" },
  };
  heading(parent, "Expected iteration (ms), by d and m", [TABLE.left, TABLE.top - 38]);
  legend(
    parent,
    [
      ["chosen", outlines.chosen],
      [`best: d = ${best.d}, s = ${best.s}, m = ${best.m}`, outlines.best],
    ],
    [TABLE.left, TABLE.top - 16],
    TABLE.right,
  );
  const cellOf = (/** @type {Code} */ { d, m }) => {
    const [left, bottom] = [TABLE.left + (d - 1) * width, TABLE.bottom - (m - 1) * height];
    return {
      left: left + 1,
      right: left + width - 1,
      top: bottom - height + 1,
      bottom: bottom - 1,
    };
  };

  const ranked = [...table].sort((a, b) => b.expected_ms - a.expected_ms);
  const shade = d3.interpolateLab(colours.panel, colours.accent);
  for (const [rank, code] of ranked.entries()) {
    const cell = cellOf(code);
    const choice = parent.append("g").attr("class", "choice");
    choice.on("click", () => edit({ tolerate: `${code.s}`, split: `${code.m}` }));
    drawBox(choice, cell, shade(0.45 * (rank / ranked.length) ** 2));
    write(
      choice,
      formatFixed(code.expected_ms, workers > 10 || code.expected_ms >= 100 ? 0 : 1),
      [(cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2],
      {
        anchor: "middle",
        colour: colours.ink,
        bold: same(code, best),
        size: Math.min(TYPE, height - 3),
      },
    );
  }
  for (const [code, look, inset] of /** @type {const} */ ([
    [gradient, outlines.chosen, 0],
    [best, outlines.best, same(best, gradient) ? -3 : 0],
  ])) {
    const { left, right, top, bottom } = cellOf(code);
    stroke(
      parent,
      look,
      `M${left + inset},${top + inset}H${right - inset}V${bottom - inset}H${left + inset}Z`,
    );
  }
  for (const count of d3.range(1, workers + 1, workers > 10 ? 2 : 1)) {
    const { left, top } = cellOf({ d: count, s: 0, m: count });
    write(parent, `${count}`, [left + width / 2, TABLE.bottom + 13], { anchor: "middle" });
    write(parent, `${count}`, [TABLE.left - 7, top + height / 2], { anchor: "end" });
  }
  write(parent, "d", [TABLE.right + 4, TABLE.bottom + 13], { colour: colours.ink });
  write(parent, "m", [TABLE.left - 42, (TABLE.top + TABLE.bottom) / 2], { colour: colours.ink });
}

/**
 * @param {Group} parent
 * @param {Gradient} gradient
 */
function drawLoss(parent, { runs }) {
  heading(parent, "Loss against time", [LOSS.left, LOSS.top - 38]);
  const points = runs.flatMap(({ curve }) => curve);
  const across = { domain: [0, d3.max(points, ({ time_ms }) => time_ms) || 1], title: "ms" };
  const box = { ...LOSS, top: LOSS.top + 36 };
  const { series } = chart(parent, box, across, around(points.map(({ loss }) => loss)));
  const looks = looksOf(runs.map(({ name }) => name));
  for (const [
    index,
    { name, iteration_ms, iterations, exact_iterations, curve },
  ] of runs.entries()) {
    const look = { colour: looks[index].colour, weight: 3, dash: DASHES[index] };
    series(look)(
      curve.map(({ time_ms }) => time_ms),
      curve.map(({ loss }) => loss),
    );
    const exact =
      exact_iterations < iterations ? `${exact_iterations} of ${iterations} exact` : "all exact";
    const label = `${name}: ${formatTime(iteration_ms)} a step, ${exact}`;
    legend(parent, [[label, look]], [box.left, LOSS.top - 16 + 18 * index], box.right);
  }
}

/**
 * @param {Group} parent
 * @param {Gradient} gradient
 * @param {Context} context
 * @returns {Picture}
 */
export function drawGradient(
  parent,
  gradient,
  { harmed, edit, horizon = horizonOf(gradient, [gradient]) },
) {
  const { workers, s, runs } = gradient;
  drawHolds(parent, gradient);
  drawTable(parent, gradient, edit);
  drawLoss(parent, gradient);

  const replies = counted(workers - s, "reply", "replies");
  const title = `Any ${replies}, each ${counted(gradient.reply_length, "number")} of ${gradient.gradient_length}`;
  heading(parent, title, [LANES.left, LANES.top - 13]);
  const clock = write(parent, "", [LANES.right, LANES.top - 13], {
    anchor: "end",
    colour: colours.ink,
  }).attr("class", "progress");
  axisUnder(parent, LANES, { domain: [0, horizon], title: "ms" });
  const { computing, ...fates } = fateLooks(colours.accent, workers);
  const sending = { colour: colours.ink, marker: "M0,-7V7", hollow: true };
  legend(
    parent,
    Object.entries({ working: computing, "starts to send": sending, ...fates }),
    [LANES.left, LANES.bottom + 40],
    LANES.right,
  );
  const showTasks = drawTimeline(parent, LANES, {
    recording: gradient,
    workers,
    horizon,
    colour: colours.accent,
    harmed,
  });
  return {
    show(time) {
      showTasks(time);
      clock.text(formatTime(time));
    },
    moments: momentsOf(gradient),
    summary: runs
      .map(({ name, iteration_ms }) => `${name}: ${formatTime(iteration_ms)} an iteration.`)
      .join(" "),
    handles: { lanes: [LANES], workers, horizon, deadline: gradient.deadline_ms, crossed: [LANES] },
  };
}
