// The frame of a plot: its background, grid, axes and axis titles.
import { INK, RULE } from "#web/chart/styles.js";
import { FONT_SIZE, SMALL, drawText, textWidth } from "#web/chart/text.js";

/**
 * @import { Scale } from "#web/chart/scale.js"
 * @import { Group } from "#web/chart/text.js"
 * @import { Tick } from "#web/chart/ticks.js"
 * @typedef {{left: number, right: number, top: number, bottom: number}} Box
 */

/** The height of the x axis with its labels and title. */
export const X_AXIS_HEIGHT = 42;
const EXPONENT_SIZE = 9.5;
const GUTTER_GROUND = "#f1f2f4";

/**
 * @param {Group} parent
 * @param {[number, number]} start
 * @param {[number, number]} end
 */
export function drawRule(parent, [x1, y1], [x2, y2], colour = INK) {
  const line = parent.append("line").attr("stroke", colour);
  return line.attr("x1", x1).attr("y1", y1).attr("x2", x2).attr("y2", y2);
}

/**
 * @param {Group} parent
 * @param {Box} box Its sides, in either order.
 * @param {string} colour
 */
export function drawBox(parent, { left, right, top, bottom }, colour) {
  return parent
    .append("rect")
    .attr("x", Math.min(left, right))
    .attr("y", Math.min(top, bottom))
    .attr("width", Math.abs(right - left))
    .attr("height", Math.abs(bottom - top))
    .attr("fill", colour);
}

/** @param {Tick} tick */
const labelWidth = ({ text = "", exponent = "" }) =>
  textWidth(text, SMALL) + textWidth(exponent, EXPONENT_SIZE);

/**
 * The scale's ticks, without the labels that would overlap the previous label.
 * @param {Scale} scale
 * @returns {Tick[]}
 */
function uncrowded({ ticks, at }) {
  let free = -Infinity;
  return ticks.map((tick) => {
    const half = labelWidth(tick) / 2;
    if (!tick.text || at(tick.value) - half < free) return { value: tick.value };
    free = at(tick.value) + half + 5;
    return tick;
  });
}

/**
 * @param {Group} parent
 * @param {Tick} tick
 * @param {[number, number]} position
 * @param {string} anchor
 */
function drawLabel(parent, { text = "", exponent }, [x, y], anchor) {
  const label = drawText(parent, text, x, y, anchor).attr("font-size", SMALL);
  if (exponent)
    label.append("tspan").attr("dy", -5).attr("font-size", EXPONENT_SIZE).text(exponent);
}

/**
 * An axis's title, in smaller type if it is longer than `room`.
 * @param {Group} parent
 * @param {string} title
 * @param {[number, number]} centre
 * @param {number} room
 */
function drawTitle(parent, title, [x, y], room) {
  const size = Math.min(FONT_SIZE, (FONT_SIZE * room) / textWidth(title));
  return drawText(parent, title, x, y, "middle").attr("font-size", size);
}

/**
 * @param {Group} parent
 * @param {Scale} scale
 * @param {Box} box
 * @param {string} title
 */
export function drawXAxis(parent, scale, box, title) {
  const axis = parent.append("g").attr("class", "x-axis");
  for (const { label, from, to } of scale.gutters) {
    const gutter = axis.append("g").attr("class", "gutter");
    drawBox(gutter, { ...box, left: from, right: to }, GUTTER_GROUND);
    drawLabel(gutter, { value: 0, text: label }, [(from + to) / 2, box.bottom + 14], "middle");
  }
  for (const tick of uncrowded(scale)) {
    const x = scale.at(tick.value);
    const mark = axis.append("g").classed("tick", Boolean(tick.text));
    drawRule(mark, [x, box.bottom], [x, box.bottom + (tick.text ? 5 : 2.5)]);
    if (!tick.text) continue;
    drawRule(mark, [x, box.top], [x, box.bottom], RULE);
    drawLabel(mark, tick, [x, box.bottom + 14], "middle");
  }
  drawRule(axis, [scale.from, box.bottom], [scale.to, box.bottom]);
  drawTitle(axis, title, [(box.left + box.right) / 2, box.bottom + 33], box.right - box.left + 16);
}

/**
 * The width of the y axis with its labels and title.
 * @param {Scale} scale
 */
export function yAxisWidth({ ticks, gutters }) {
  const widths = [
    ...ticks.map(labelWidth),
    ...gutters.flatMap(({ label }) => label.split(" ").map((word) => textWidth(word, SMALL))),
  ];
  return 28 + Math.max(28, ...widths);
}

/**
 * @param {Group} parent
 * @param {Scale} scale
 * @param {Box} box
 * @param {string} title
 */
function drawYAxis(parent, scale, box, title) {
  const axis = parent.append("g").attr("class", "y-axis");
  for (const { label, from, to } of scale.gutters) {
    const gutter = axis.append("g").attr("class", "gutter");
    drawBox(gutter, { ...box, top: from, bottom: to }, GUTTER_GROUND);
    for (const [line, text] of label.split(" ").entries()) {
      const y = (from + to) / 2 + 11 * (line - (label.split(" ").length - 1) / 2);
      drawLabel(gutter, { value: 0, text }, [box.left - 7, y], "end");
    }
  }
  for (const tick of scale.ticks) {
    const y = scale.at(tick.value);
    const mark = axis.append("g").classed("tick", Boolean(tick.text));
    drawRule(mark, [box.left - (tick.text ? 5 : 2.5), y], [box.left, y]);
    if (!tick.text) continue;
    drawRule(mark, [box.left, y], [box.right, y], RULE);
    drawLabel(mark, tick, [box.left - 7, y], "end");
  }
  drawRule(axis, [box.left, scale.from], [box.left, scale.to]);
  const middle = -(box.top + box.bottom) / 2;
  drawTitle(axis, title, [middle, 8], box.bottom - box.top + 16).attr("transform", "rotate(-90)");
}

/**
 * Draws a plot's background and both of its axes.
 * @param {Group} parent
 * @param {Box} box
 * @param {[Scale, string]} across A scale and its title.
 * @param {[Scale, string]} up
 */
export function drawFrame(parent, box, [x, xTitle], [y, yTitle]) {
  drawBox(parent, box, "white");
  drawXAxis(parent, x, box, xTitle);
  drawYAxis(parent, y, box, yTitle);
}
