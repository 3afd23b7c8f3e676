// The table of paired differences between series.
import { formatNumber } from "#web/chart/numbers.js";
import { addPager, addSection } from "#web/report/controls.js";
import { groups } from "#web/report/groups.js";
import { INTERVALS, formatInterval, metric } from "#web/report/metrics.js";
import { placeText } from "#web/report/places.js";
import { addTableFrame, drawTable } from "#web/report/sections/table.js";
import { isShown, keepDrawn } from "#web/report/series.js";

/**
 * @import { Cell, Difference, Results } from "#web/report/results.js"
 * @import { Entry } from "#web/report/sections/table.js"
 */

/** @param {number} value */
const signed = (value) => (value > 0 ? "+" : "") + formatNumber(value);

/**
 * @param {Difference | undefined} difference
 * @param {Cell[]} cells
 * @returns {Entry}
 */
function entryOf(difference, cells) {
  if (!difference || difference.value === null) return { text: "–" };
  const { value, low, high, cell, baseline } = difference;
  const entry = { text: signed(value), small: [formatInterval(difference, signed)] };
  if (low === null || high === null || (low <= 0 && high >= 0)) return entry;
  const lower = cells[high < 0 ? cell : baseline];
  const name = cells[cell].scheme === cells[baseline].scheme ? lower.series : lower.scheme;
  return { ...entry, small: [...entry.small, `${name} is lower`], emphasis: "clear" };
}

/** @param {Results} results */
export function addDifferences({ cells, differences }) {
  if (differences.length === 0) return;
  const { section, controls } = addSection("differences", "Paired differences");
  const frame = addTableFrame(
    section,
    `Both series of a pair faced the same stragglers, round by round. Brackets are ${INTERVALS}; ` +
      "a difference is bold if its interval excludes 0.",
  );
  const paired = new Set(differences.flatMap(({ cell, baseline }) => [cell, baseline]));
  const page = addPager(
    controls,
    cells.filter(({ id }) => paired.has(id)),
    [],
    3,
  );
  const names = [...new Set(differences.map((difference) => difference.metric))];
  const pairs = groups(differences, ({ cell, baseline }) => `${cell} ${baseline}`);

  const draw = () => {
    const shown = new Set(
      page()
        .filter(isShown)
        .map(({ id }) => id),
    );
    const rows = pairs
      .filter(([{ cell, baseline }]) => shown.has(cell) && shown.has(baseline))
      .map((pair) => {
        const [cell, baseline] = [cells[pair[0].cell], cells[pair[0].baseline]];
        return [
          { text: `${cell.series} − ${baseline.series}`, small: [placeText(cell)] },
          ...names.map((name) =>
            entryOf(
              pair.find((d) => d.metric === name),
              cells,
            ),
          ),
        ];
      });
    drawTable(frame, ["Pair", ...names.map((name) => metric(name).title)], rows);
  };
  controls.on("change", draw);
  keepDrawn(draw);
}
