// Tables whose entries are a value with small print under it.

/**
 * @import { Parent } from "#web/report/controls.js"
 *
 * @typedef {object} Entry
 * @property {string} text
 * @property {string[]} [small]
 * @property {"clear" | "failed"} [emphasis]
 */

/**
 * Fills `parent` with a table whose first column names its rows.
 * @param {Parent} parent
 * @param {string[]} columns
 * @param {Entry[][]} rows
 */
export function drawTable(parent, columns, rows) {
  const table = parent.text("").append("table");
  const head = table.append("thead").append("tr");
  for (const column of columns) head.append("th").attr("scope", "col").text(column);

  const body = table.append("tbody");
  for (const entries of rows) {
    const row = body.append("tr");
    for (const [index, { text, small = [], emphasis }] of entries.entries()) {
      const entry = index === 0 ? row.append("th").attr("scope", "row") : row.append("td");
      entry.attr("class", emphasis ?? "").text(text);
      for (const line of small.filter(Boolean)) entry.append("small").text(line);
    }
  }
}

/**
 * A note, and under it a frame for a table that the keyboard can scroll.
 * @param {Parent} section
 * @param {string} note
 */
export function addTableFrame(section, note) {
  section.append("p").attr("class", "note").text(note);
  return section.append("div").attr("class", "table").attr("tabindex", 0);
}
