// What each worker does over time.
import { formatNumber } from "#web/chart/numbers.js";
import { paintedRows } from "#web/chart/rows.js";

/**
 * @param {import("#web/study/results.js").Lanes} content
 * @param {import("#web/study/looks.js").Looks} looks
 * @returns {import("#web/study/figure.js").Chart | null}
 */
export function lanesChart({ time_label, end: given, lanes, spans }, looks) {
  const end = given && given > 0 ? given : (d3.max(spans, ({ to }) => to ?? 0) ?? 0);
  /** @type {import("#web/chart/rows.js").Row[]} */
  const rows = lanes.map((name) => ({ name, pieces: [] }));
  for (const { lane, from, to, kind, note } of spans) {
    if (from === null || to === null || from >= end || to < Math.max(from, 0)) continue;
    const tip = () => ({
      title: `${lanes[lane]}: ${kind}`,
      lines: [`${time_label}: ${formatNumber(from, 4)} to ${formatNumber(to, 4)}`, note ?? ""],
    });
    rows[lane]?.pieces.push({ from: Math.max(from, 0), to: Math.min(to, end), kind, tip });
  }

  const kinds = rows.flatMap(({ pieces }) => pieces.map(({ kind }) => kind));
  if (kinds.length === 0) return null;
  const paints = new Map([...looks.paints(kinds)].sort(([, a], [, b]) => a - b));
  return { wide: true, drawing: paintedRows({ rows, title: time_label, end, paints, pitch: 20 }) };
}
