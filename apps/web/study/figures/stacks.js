// Bars that are each a stack of the same parts, with their totals.
import { formatNumber, formatShare } from "#web/chart/numbers.js";
import { paintedRows } from "#web/chart/rows.js";

/** @import { Bar, Stacks } from "#web/study/results.js" */

/**
 * @param {Bar} bar
 * @param {Stacks} stacks
 */
function rowOf({ name, values }, { parts, value_label }) {
  let total = 0;
  const pieces = parts.flatMap((kind, index) => {
    const value = values[index] ?? 0;
    if (value <= 0) return [];
    const tip = () => ({
      title: `${name}: ${kind}`,
      lines: [
        `${value_label}: ${formatNumber(value)}`,
        `${formatShare(value / total)} of ${formatNumber(total)}`,
      ],
    });
    const from = total;
    total += value;
    return [{ from, to: total, kind, tip }];
  });
  const known = values.some((value) => value !== null);
  return { name, pieces, total, text: formatNumber(known ? total : null) };
}

/**
 * @param {Stacks} stacks
 * @param {import("#web/study/looks.js").Looks} looks
 * @returns {import("#web/study/figure.js").Chart | null}
 */
export function stacksChart(stacks, looks) {
  const rows = stacks.bars.map((bar) => rowOf(bar, stacks));
  const end = d3.max(rows, ({ total }) => total);
  if (!end) return null;
  const paints = looks.paints(stacks.parts);
  return {
    wide: true,
    drawing: paintedRows({ rows, title: stacks.value_label, end, paints, pitch: 30 }),
  };
}
