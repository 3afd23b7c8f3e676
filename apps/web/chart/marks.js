// Draws styled lines and markers, and their legend entries (keys).
import { drawBox } from "#web/chart/axes.js";
import { INK } from "#web/chart/styles.js";
import { FONT_SIZE, drawParagraph, textWidth } from "#web/chart/text.js";

/**
 * @import { Style } from "#web/chart/styles.js"
 * @import { Group } from "#web/chart/text.js"
 * @typedef {{style: Style, text: string}} Key
 */

const SWATCH_WIDTH = 30;

/**
 * @param {Group} parent
 * @param {Style} style
 * @param {string} path
 */
export function drawLine(parent, { colour, dash, weight = 1.6 }, path) {
  return parent
    .append("path")
    .attr("d", path)
    .attr("fill", "none")
    .attr("stroke", colour)
    .attr("stroke-width", weight)
    .attr("stroke-linejoin", "round")
    .attr("stroke-dasharray", dash ?? "none");
}

/**
 * @param {Group} parent
 * @param {Style} style
 * @param {number} x
 * @param {number} y
 */
export function drawMarker(parent, { colour, marker, hollow }, x, y) {
  return parent
    .append("path")
    .attr("d", marker ?? "")
    .attr("transform", `translate(${x.toFixed(2)},${y.toFixed(2)})`)
    .attr("fill", hollow ? "white" : colour)
    .attr("stroke", hollow ? colour : "white")
    .attr("stroke-width", hollow ? 1.3 : 0.5);
}

/**
 * @param {Group} parent
 * @param {Style} style
 * @param {number} left
 * @param {number} y
 */
export function drawSwatch(parent, style, left, y) {
  if (style.fill)
    drawBox(parent, { left, right: left + 24, top: y - 6, bottom: y + 6 }, style.fill);
  else drawLine(parent, style, `M${left},${y}h24`);
  if (style.marker) drawMarker(parent, style, left + 12, y);
}

/**
 * Draws legend entries side by side, wrapping onto as many lines as they need.
 * @param {Group} parent
 * @param {Key[]} keys
 * @param {{left: number, top: number, width: number}} box
 * @returns {number} The y coordinate of the legend's bottom edge.
 */
export function drawKeys(parent, keys, { left, top, width }, size = FONT_SIZE) {
  let [x, y, bottom] = [0, top, top];
  for (const { style, text } of keys) {
    const needed = SWATCH_WIDTH + textWidth(text, size);
    if (x > 0 && x + needed > width) [x, y] = [0, bottom + 2];
    drawSwatch(parent, style, left + x, y + 8);
    const box = { left: left + x + SWATCH_WIDTH, top: y, width: width - SWATCH_WIDTH };
    bottom = drawParagraph(parent, text, box, { colour: INK, size });
    x += needed + 18;
  }
  return bottom;
}
