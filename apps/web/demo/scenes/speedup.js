// A fixed job on more and more workers, beside Amdahl's law.
import { counted, formatNumber } from "#web/chart/numbers.js";
import { axisUnder, chart } from "#web/demo/draw/chart.js";
import { DOT, HEIGHT, WIDTH, formatTime, heading, legend, write } from "#web/demo/draw/pen.js";
import { drawTimeline, fateLooks, momentsOf } from "#web/demo/draw/timeline.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Group } from "#web/chart/text.js"
 * @import { Speedup } from "#web/demo/protocol.js"
 * @import { Context, Picture } from "#web/demo/stage.js"
 */

const LANES = { left: 54, right: 440, top: 62, bottom: HEIGHT - 26 };
const PLOT = { ...LANES, left: 510, top: 84, right: WIDTH - 12 };

/**
 * @param {Group} parent
 * @param {Speedup} speedup
 * @param {Context} context
 * @returns {Picture}
 */
export function drawSpeedup(parent, speedup, { harmed }) {
  const { workers, limit, points, horizon_ms: horizon } = speedup;
  const chosen = points.find((point) => point.workers === workers);
  const summary = `${counted(workers, "worker")}: ${formatNumber(chosen?.speedup ?? null)} times as fast`;

  const looks = {
    ideal: { colour: colours.faint, weight: 2, dash: "2 4" },
    Amdahl: { colour: colours.warn, weight: 2.5 },
    limit: { colour: colours.bad, weight: 2, dash: "8 4" },
    measured: { colour: colours.accent, marker: DOT, size: 1.2 },
  };
  heading(parent, summary, [PLOT.left, 16]);
  const cap = `A serial ${formatNumber(100 / limit)}% caps the speed-up at ${formatNumber(limit)}`;
  write(parent, cap, [PLOT.left, 41], { colour: colours.ink }).attr("class", "cap");
  legend(parent, Object.entries(looks), [PLOT.left, 63], PLOT.right);
  const sizes = points.map((point) => point.workers);
  const most = Math.max(...sizes);
  const highest = Math.max(Math.min(limit, most), ...points.map((point) => point.speedup));
  const { series } = chart(
    parent,
    PLOT,
    { domain: [0, 1.03 * most], title: "workers" },
    { domain: [0, 1.1 * highest] },
  );
  series(looks.ideal)([0, most], [0, most]);
  series(looks.limit)([0, most], [limit, limit]);
  series(looks.Amdahl, d3.curveMonotoneX)(
    sizes,
    points.map(({ amdahl }) => amdahl),
  );
  series(looks.measured)(
    sizes,
    points.map((point) => point.speedup),
  );
  series({ colour: colours.ink, marker: DOT, hollow: true, size: 2.6 })(
    [workers],
    [chosen?.speedup],
  );

  const { computing, replied } = fateLooks(colours.accent, workers);
  const waiting = { colour: colours.warn, weight: 6, dash: "2 2" };
  heading(parent, "Each waits its turn on the link", [LANES.left, 16]);
  legend(
    parent,
    Object.entries({ waiting, computing, done: replied }),
    [LANES.left, 41],
    LANES.right - 70,
  );
  const clock = write(parent, "", [LANES.right, 41], { anchor: "end", colour: colours.ink }).attr(
    "class",
    "progress",
  );
  axisUnder(parent, LANES, { domain: [0, horizon], title: "ms" });
  const showTasks = drawTimeline(parent, LANES, {
    recording: speedup,
    workers,
    horizon,
    colour: colours.accent,
    harmed,
    waiting,
  });
  return {
    show(time) {
      showTasks(time);
      clock.text(formatTime(time));
    },
    moments: momentsOf(speedup),
    summary,
  };
}
