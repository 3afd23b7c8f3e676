// One round under each scheme: workers and errors on one time axis, and the answers beside them.
import { counted, formatNumber } from "#web/chart/numbers.js";
import { chart, errorAxis } from "#web/demo/draw/chart.js";
import { drawBlends, drawPredictions } from "#web/demo/draw/images.js";
import { drawDecoder, drawEncoder } from "#web/demo/draw/numbers.js";
import {
  HEADING,
  HEIGHT,
  WIDTH,
  formatTime,
  heading,
  legend,
  markers,
  rowsOf,
  write,
} from "#web/demo/draw/pen.js";
import { drawTimeline, fateAt, fateLooks, horizonOf, momentsOf } from "#web/demo/draw/timeline.js";
import { colours, looksOf } from "#web/demo/theme.js";

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 * @import { Look } from "#web/demo/draw/pen.js"
 * @import { Frame, Round, Scheme } from "#web/demo/protocol.js"
 * @import { Context, Picture } from "#web/demo/stage.js"
 */

const TIME = { left: 54, right: 490 };
const LANES = { ...TIME, top: 26, bottom: 404 };
const ERRORS = { ...TIME, top: 466, bottom: HEIGHT - 26 };
const ANSWERS = { left: 520, right: WIDTH - 10, top: 2, bottom: HEIGHT - 2 };
/** The most images in a strip of tasks. */
const STRIP = 12;

/** @type {(scheme: Scheme, time: number) => Frame[]} */
const framesBy = ({ frames }, time) => frames.filter(({ at_ms }) => at_ms <= time);

/**
 * @param {Group} parent
 * @param {Round} round
 * @param {Look[]} looks
 * @param {number} horizon
 * @returns {(time: number) => void}
 */
function drawErrors(parent, { schemes }, looks, horizon) {
  const y = ERRORS.top - 16;
  const [solid, dashed] = [{ weight: 3 }, { weight: 1.6, dash: "4 3" }];
  heading(parent, "Error (mse)", [TIME.left, y]);
  legend(
    parent,
    [
      ["true", { ...solid, colour: colours.ink }],
      ["estimated", { ...dashed, colour: colours.ink }],
    ],
    [TIME.right - 190, y],
    TIME.right,
  );

  const errors = schemes.flatMap(({ frames }) =>
    frames.flatMap(({ mse, estimated_mse }) => [mse, estimated_mse]),
  );
  const { series } = chart(
    parent,
    ERRORS,
    { domain: [0, horizon], title: "ms" },
    errorAxis(errors, 4),
  );
  const lines = looks.map(({ colour, marker }) => ({
    estimate: series({ colour, ...dashed }, d3.curveStepAfter),
    truth: series({ colour, ...solid }, d3.curveStepAfter),
    head: series({ colour, marker, size: 1.6 }),
  }));
  return (time) => {
    for (const [index, scheme] of schemes.entries()) {
      const past = framesBy(scheme, time);
      const now = past
        .slice(-1)
        .map((frame) => ({ ...frame, at_ms: Math.min(time, scheme.stop_ms) }));
      const frames = [...past, ...now];
      const times = frames.map(({ at_ms }) => Math.min(at_ms, horizon));
      const errors = frames.map(({ mse }) => mse);
      lines[index].estimate(
        times,
        frames.map(({ estimated_mse }) => estimated_mse),
      );
      lines[index].truth(times, errors);
      lines[index].head(times.slice(-1), errors.slice(-1));
    }
  };
}

/**
 * Draws a scheme's answers. If only one scheme is shown, there is room to draw its encoding too.
 * @param {Group} parent
 * @param {Box} box
 * @param {Round} round
 * @param {Scheme} scheme
 * @param {string} colour
 * @returns {(frame: Frame | undefined, time: number) => void}
 */
function drawAnswers(parent, box, round, scheme, colour) {
  const { curve, blends } = scheme;
  const count = round.schemes.length;
  const [upper, lower] = rowsOf(box, 2, 10);
  if (round.kind === "numbers") {
    if (count > 1 || !curve) return drawDecoder(parent, box, round, scheme, colour);
    drawEncoder(parent, upper, round, { ...scheme, curve }, colour);
    return drawDecoder(parent, lower, round, scheme, colour);
  }
  if (count > 2) return drawPredictions(parent, box, round, scheme);
  const tasks = new Set(scheme.tasks.map(({ task }) => task)).size;
  const titleOf = (/** @type {Scheme["blends"]} */ { length }) =>
    `What the workers get${length < tasks ? `: ${length} of ${tasks} tasks` : ""}`;
  if (count === 1) {
    heading(parent, titleOf(blends), [box.left, box.top + 10]);
    drawBlends(parent, { ...upper, top: upper.top + 26 }, round, blends);
    return drawPredictions(parent, lower, round, scheme);
  }
  const sample = blends.filter((_, index) => index % Math.ceil(blends.length / STRIP) === 0);
  write(parent, titleOf(sample), [box.left, box.bottom - 52]);
  drawBlends(parent, { ...box, top: box.bottom - 40 }, round, sample);
  return drawPredictions(parent, { ...box, bottom: box.bottom - 64 }, round, scheme);
}

/**
 * Draws the scheme's name, its number of replies so far, and its current error.
 * @param {Group} parent
 * @param {number} y
 * @param {Scheme} scheme
 * @param {Look} look
 * @returns {(frame: Frame | undefined, time: number) => void}
 */
function drawScore(parent, y, scheme, look) {
  markers(parent, { ...look, size: 1.6 })([[TIME.left - 14, y]]);
  heading(parent, scheme.name, [TIME.left, y], look.colour);
  const progress = write(parent, "", [TIME.left + 92, y]).attr("class", "progress");
  const error = write(parent, "", [TIME.right, y], {
    size: HEADING,
    bold: true,
    anchor: "end",
    colour: colours.ink,
  }).attr("class", "error");
  return (frame, time) => {
    const replies = scheme.tasks.filter(
      (task) => fateAt(task, time, scheme.stop_ms) === "replied",
    ).length;
    progress.text(
      `${counted(replies, "reply", "replies")} in ${formatTime(Math.min(time, scheme.stop_ms))}`,
    );
    const mse = frame?.mse ?? null;
    error.text(mse === null ? "no answer" : `error ${formatNumber(mse)}`);
  };
}

/**
 * @param {Group} parent
 * @param {Round} round
 * @param {Context} context
 * @returns {Picture}
 */
export function drawRound(parent, round, { harmed, horizon = horizonOf(round, round.schemes) }) {
  const { schemes, workers } = round;
  const looks = looksOf(schemes.map(({ name }) => name));
  const lanes = rowsOf(LANES, schemes.length, 4).map((row) => ({ ...row, top: row.top + 26 }));
  const panels = rowsOf(ANSWERS, schemes.length, 12);
  legend(
    parent,
    Object.entries(fateLooks(schemes.length > 1 ? colours.ink : looks[0].colour, workers)),
    [TIME.left, LANES.bottom + 15],
    TIME.right,
  );

  const showErrors = drawErrors(parent, round, looks, horizon);
  const shows = schemes.map((scheme, index) => {
    const { colour } = looks[index];
    const group = parent.append("g").attr("data-scheme", scheme.name);
    const showTasks = drawTimeline(group, lanes[index], {
      recording: scheme,
      workers,
      horizon,
      colour,
      harmed,
    });
    const showScore = drawScore(group, lanes[index].top - 13, scheme, looks[index]);
    const showAnswers = drawAnswers(group, panels[index], round, scheme, colour);
    return (/** @type {number} */ time) => {
      const frame = framesBy(scheme, time).pop();
      showTasks(time);
      showScore(frame, time);
      showAnswers(frame, time);
    };
  });

  return {
    show: (time) => [showErrors, ...shows].forEach((show) => show(time)),
    moments: schemes.flatMap(momentsOf),
    summary: schemes
      .map(
        ({ name, mse, stop_ms }) =>
          `${name}: error ${formatNumber(mse)} after ${formatTime(stop_ms)}.`,
      )
      .join(" "),
    handles: { lanes, workers, horizon, deadline: round.deadline_ms, crossed: [...lanes, ERRORS] },
  };
}
