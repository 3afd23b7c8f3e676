// The report's series: how they look, and which are switched off.
import { HOLLOW, seriesStyles } from "#web/chart/styles.js";
import { groups } from "#web/report/groups.js";
import { results } from "#web/report/results.js";

/**
 * @import { Key } from "#web/chart/marks.js"
 * @import { Style } from "#web/chart/styles.js"
 * @import { Cell } from "#web/report/results.js"
 */

export const styles = seriesStyles(results.cells);

/** @type {Set<string>} */
const hidden = new Set();
/** @type {(() => void)[]} */
const listeners = [];

export const styleOf = (/** @type {Cell} */ cell) => /** @type {Style} */ (styles.get(cell.series));

export const isShown = (/** @type {Cell} */ cell) => !hidden.has(cell.series);

export const bySeries = (/** @type {Cell[]} */ cells) => groups(cells, (cell) => cell.series);

/**
 * @param {string} series
 * @param {boolean} shown
 */
export function setShown(series, shown) {
  if (shown) hidden.delete(series);
  else hidden.add(series);
  for (const listener of listeners) listener();
}

/**
 * Calls `draw` now, and again whenever a series is switched.
 * @param {() => void} draw
 */
export function keepDrawn(draw) {
  listeners.push(draw);
  draw();
}

/**
 * A figure's legend for these cells.
 * @param {Cell[]} cells
 * @returns {Key[]}
 */
export function seriesKeys(cells) {
  const keys = bySeries(cells).map(([cell]) => ({ style: styleOf(cell), text: cell.series }));
  const failures = cells.some((cell) => cell.failed_rounds > 0);
  return failures ? [...keys, { style: HOLLOW, text: "hollow: some rounds got no reply" }] : keys;
}
