// The table of every value.
import { formatNumber } from "#web/chart/numbers.js";
import { seriesText } from "#web/report/captions.js";
import { addPager, addSection } from "#web/report/controls.js";
import {
  INTERVALS,
  estimate,
  formatInterval,
  formatValue,
  measured,
  metric,
} from "#web/report/metrics.js";
import { placeText } from "#web/report/places.js";
import { addTableFrame, drawTable } from "#web/report/sections/table.js";
import { bySeries, isShown, keepDrawn } from "#web/report/series.js";

/**
 * @import { Cell } from "#web/report/results.js"
 * @import { Entry } from "#web/report/sections/table.js"
 */

/**
 * A table with more rows is split into pages, because it is redrawn whenever a series is toggled.
 */
const MOST_ROWS = 200;

/**
 * @param {Cell} cell
 * @param {string[]} names
 * @returns {Entry[]}
 */
function rowOf(cell, names) {
  return [
    { text: seriesText(cell), small: [placeText(cell)] },
    { text: formatNumber(cell.rounds) },
    { text: formatNumber(cell.failed_rounds), emphasis: cell.failed_rounds ? "failed" : undefined },
    ...names.map((name) => {
      const found = estimate(cell, name);
      const format = (/** @type {number | null} */ value) => formatValue(name, value);
      const small = [formatInterval(found, format), `n = ${formatNumber(found.samples)}`];
      return { text: format(found.value), small: found.value === null ? [] : small };
    }),
  ];
}

/** @param {Cell[]} cells */
export function addValues(cells) {
  if (cells.length === 0) return;
  const { section, controls } = addSection("values", "All values");
  const frame = addTableFrame(
    section,
    `Brackets are ${INTERVALS}, and n is the number of samples. A round with no reply counts in ` +
      "the latency, but has no error. results.csv has every digit.",
  );
  const page = addPager(controls, cells, [], MOST_ROWS / bySeries(cells).length);
  const names = measured(cells);
  const columns = ["Series", "Rounds", "With no reply", ...names.map((name) => metric(name).title)];
  const draw = () => {
    const rows = page()
      .filter(isShown)
      .sort((a, b) => a.situation - b.situation)
      .map((cell) => rowOf(cell, names));
    drawTable(frame, columns, rows);
  };
  controls.on("change", draw);
  keepDrawn(draw);
}
