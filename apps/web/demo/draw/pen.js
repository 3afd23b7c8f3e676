// Draws text, lines and markers large enough for a projector. The stage's coordinates are WIDTH by
// HEIGHT on any screen.
import { drawLine } from "#web/chart/marks.js";
import { formatNumber } from "#web/chart/numbers.js";
import { textWidth } from "#web/chart/text.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Look The style of a series or of its legend entry.
 * @property {string} colour
 * @property {number} [weight] The width of the line, if there is one.
 * @property {string} [dash]
 * @property {string} [marker] A path around the origin, about 8 across.
 * @property {number} [size] The marker's scale.
 * @property {boolean} [hollow]
 */

export const WIDTH = 932;
export const HEIGHT = 614;
export const TYPE = 14;
export const HEADING = 16;

export const DOT = "M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0Z";
export const CROSS = "M-4,-4L4,4M-4,4L4,-4";
export const TICK = "M-4.5,0L-1.5,3.5L4.5,-4";
export const DASH = "M-4.5,0H4.5";
export const HOURGLASS = "M-3.5,-4H3.5L-3.5,4H3.5Z";

/** @param {number | null} time */
export const formatTime = (time) => `${formatNumber(time)} ms`;

/**
 * A line of text, centred vertically on the point.
 * @param {Group} parent
 * @param {string} text
 * @param {Point} point
 */
export function write(parent, text, [x, y], font = {}) {
  const { size, colour, anchor, bold } = {
    size: TYPE,
    colour: colours.muted,
    anchor: "start",
    bold: false,
    ...font,
  };
  return parent
    .append("text")
    .attr("x", x)
    .attr("y", y + 0.35 * size)
    .attr("font-size", size)
    .attr("font-weight", bold ? "bold" : "normal")
    .attr("text-anchor", anchor)
    .attr("fill", colour)
    .text(text);
}

/**
 * @param {Group} parent
 * @param {string} text
 * @param {Point} point
 */
export function heading(parent, text, point, colour = colours.ink) {
  return write(parent, text, point, { size: HEADING, bold: true, colour });
}

/**
 * @param {Group} parent
 * @param {Look} look
 */
export function stroke(parent, { colour, weight = 1, dash }, path = "") {
  return drawLine(parent, { colour, weight, dash }, path);
}

/**
 * A set of markers that is cheap to move in every frame.
 * @param {Group} parent
 * @param {Look} look
 * @returns {(points: Point[]) => void}
 */
export function markers(parent, { colour, marker = DOT, size = 1, hollow }) {
  const group = parent.append("g").attr("fill", hollow ? "none" : colour);
  if (hollow) group.attr("stroke", colour).attr("stroke-width", Math.min(2 / size, 2.4));
  return (points) => {
    group
      .selectAll("path")
      .data(points)
      .join((enter) => enter.append("path").attr("d", marker))
      .attr("transform", ([x, y]) => `translate(${x.toFixed(1)},${y.toFixed(1)})scale(${size})`);
  };
}

/**
 * A legend on one line, in smaller type if it would pass `right`.
 * @param {Group} parent
 * @param {[string, Look][]} keys
 * @param {Point} start
 * @param {number} right
 */
export function legend(parent, keys, [left, y], right) {
  const group = parent.append("g");
  let x = 0;
  for (const [label, look] of keys) {
    const sample = look.weight ? 20 : 12;
    if (look.weight) stroke(group, look, `M${x},0h${sample}`);
    if (look.marker) markers(group, look)([[x + sample / 2, 0]]);
    write(group, label, [x + sample + 5, 0]);
    x += sample + 18 + textWidth(label, TYPE);
  }
  group.attr(
    "transform",
    `translate(${left},${y})scale(${Math.min(1, (right - left) / (x - 12))})`,
  );
}

/**
 * A box cut into equal rows.
 * @param {Box} box
 * @param {number} count
 * @param {number} gap
 * @returns {Box[]}
 */
export function rowsOf(box, count, gap) {
  const pitch = (box.bottom - box.top + gap) / count;
  return d3.range(count).map((row) => ({
    ...box,
    top: box.top + row * pitch,
    bottom: box.top + (row + 1) * pitch - gap,
  }));
}
