// A table of text, with words to the left and numbers to the right.
import { drawTable } from "#web/report/sections/table.js";

/**
 * Whether most entries start with a number. Entries that are blank or only a dash are ignored.
 * @param {string[]} entries
 */
function isNumeric(entries) {
  const starts = entries.map((entry) => entry.replace(/^[ +\-−–—±<>≤≥≈~$.(]+/, "")).filter(Boolean);
  return 2 * starts.filter((start) => /^\d/.test(start)).length > starts.length;
}

/**
 * @param {import("#web/report/controls.js").Parent} parent
 * @param {import("#web/study/results.js").Table} table
 */
export function addTable(parent, { header, rows }) {
  const columns = d3.range(d3.max([header, ...rows], (row) => row.length) ?? 0);
  const frame = parent.append("div").attr("class", "table").attr("tabindex", 0);
  drawTable(
    frame,
    header.length > 0 ? columns.map((column) => header[column] ?? "") : [],
    rows.map((row) => columns.map((column) => ({ text: row[column] ?? "" }))),
  );
  for (const column of columns) {
    const numeric = isNumeric(rows.map((row) => row[column] ?? ""));
    frame.selectAll(`tr > :nth-child(${column + 1})`).classed(numeric ? "numbers" : "words", true);
  }
}
