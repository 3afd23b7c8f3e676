// Many rounds at each N: the error, beside the latency or the longest run of stragglers.
import { formatNumber } from "#web/chart/numbers.js";
import { chart, errorAxis } from "#web/demo/draw/chart.js";
import { HEIGHT, WIDTH, heading, legend, write } from "#web/demo/draw/pen.js";
import { colours, looksOf } from "#web/demo/theme.js";

/**
 * @import { Group } from "#web/chart/text.js"
 * @import { Look } from "#web/demo/draw/pen.js"
 * @import { Measure, Trend } from "#web/demo/protocol.js"
 * @import { Context, Picture } from "#web/demo/stage.js"
 * @typedef {{title: string, measure: Measure, median?: Measure}} Panel
 */

/** @type {Record<string, Panel>} */
const PANELS = {
  error: { title: "Error (mse)", measure: "mse", median: "mse_median" },
  latency: { title: "Time to answer (ms), cut off at the deadline", measure: "latency_ms" },
  run: { title: "Longest run of stragglers", measure: "longest_run" },
};
const PLOT = { top: 76, bottom: HEIGHT - 52 };
const BOXES = [
  { ...PLOT, left: 58, right: 530 },
  { ...PLOT, left: 606, right: WIDTH - 12 },
];
const MEAN = { weight: 3, size: 1.5 };
const MEDIAN = { weight: 2, dash: "5 4", size: 1.3, hollow: true };

/**
 * @param {Group} parent
 * @param {Trend} trend
 * @param {Context} context
 * @returns {Picture}
 */
export function drawTrend(parent, { rounds, schemes }, { settings }) {
  const together = settings.together === "true";
  const { error, latency, run } = PANELS;
  const alone = together && schemes.length === 1;
  const panels = alone ? [latency] : together ? [latency, error] : [error, run];
  const looks = looksOf(schemes.map(({ name }) => name));
  /** @type {[string, Look][]} */
  const keys = schemes.map(({ name }, index) => [name, { ...looks[index], ...MEAN }]);
  keys.push([`mean of ${rounds} rounds`, { colour: colours.ink, ...MEAN }]);
  if (!alone) keys.push(["median, with hollow marks", { colour: colours.ink, ...MEDIAN }]);
  legend(parent, keys, [BOXES[0].left, 16], WIDTH - 12);

  const points = schemes.flatMap((scheme) => scheme.points);
  const [least = 1, most = 2] = d3.extent(points, ({ workers }) => workers);
  const doublings = d3
    .range(10)
    .map((power) => 2 ** power)
    .filter((value) => value >= least && value <= most);
  const across = {
    domain: [least / 1.15, most * 1.3],
    log: true,
    ticks: doublings.map((value) => ({ value, text: `${value}` })),
  };

  for (const [side, { title, measure, median }] of panels.entries()) {
    const box = alone ? { ...BOXES[0], right: BOXES[1].right } : BOXES[side];
    const values = points.flatMap((point) => [point[measure], point[median ?? measure]]);
    const up = median
      ? errorAxis(values, 9)
      : { domain: [0, 1.08 * (d3.max(values, Number) || 1)] };
    heading(parent, title, [box.left, box.top - 20]);
    write(
      parent,
      together ? "Workers N, and as many inputs" : "Workers N",
      [(box.left + box.right) / 2, HEIGHT - 13],
      { anchor: "middle", colour: colours.ink },
    );
    const { series } = chart(parent, box, across, up);
    const means = schemes.map(({ points }) => points.map((point) => point[measure]));
    for (const [index, { points }] of schemes.entries()) {
      const sizes = points.map(({ workers }) => workers);
      if (median)
        series({ ...looks[index], ...MEDIAN })(
          sizes,
          points.map((point) => point[median]),
        );
      // Widen a line for each identical line that will be drawn on top of it, so that it stays
      // visible.
      const covers = means
        .slice(index + 1)
        .filter((other) => `${other}` === `${means[index]}`).length;
      const [weight, size] = [MEAN.weight + 5 * covers, MEAN.size + 1.2 * covers];
      series({ ...looks[index], weight, size })(sizes, means[index]);
    }
  }

  const [{ title, measure }] = panels;
  const courses = schemes.map(({ name, points }) => {
    const ends = [points[0], points[points.length - 1]].map(
      (point) => `${formatNumber(point[measure])} at N = ${point.workers}`,
    );
    return `${name}: ${ends.join(", ")}.`;
  });
  return { show() {}, moments: [], summary: `${title}. ${courses.join(" ")}` };
}
