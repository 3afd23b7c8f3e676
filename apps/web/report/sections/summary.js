// The top of the page: the title, the description, the findings and the warnings.
import { counted } from "#web/chart/numbers.js";
import { conditions } from "#web/report/captions.js";
import { groups } from "#web/report/groups.js";
import { placeText } from "#web/report/places.js";

/**
 * @import { Parent } from "#web/report/controls.js"
 * @import { Cell, Results } from "#web/report/results.js"
 */

/**
 * With more groups of findings than this, half this number are shown and the rest are collapsed.
 */
const MOST_OPEN = 6;

/**
 * @param {Parent} parent
 * @param {string} summary
 */
function addFold(parent, summary) {
  const details = parent.append("details");
  details.append("summary").text(summary);
  return details;
}

/**
 * @param {Parent} parent
 * @param {Results["findings"][]} places
 */
function listFindings(parent, places) {
  const list = parent.append("dl");
  for (const findings of places) {
    if (findings[0].where) list.append("dt").text(findings[0].where);
    const entry = list.append("dd").classed("general", !findings[0].where);
    const sentences = findings.flatMap(({ text }) => text.split(/(?<=\.) (?=[A-Z])/));
    for (const sentence of sentences) entry.append("p").text(sentence);
  }
}

/**
 * @param {Parent} parent
 * @param {Results["findings"]} findings
 */
function addFindings(parent, findings) {
  if (findings.length === 0) return;
  const block = parent.append("div").attr("class", "findings");
  block.append("h2").text("Findings");
  const places = groups(findings, ({ where }) => where);
  const open = places.length > MOST_OPEN ? MOST_OPEN / 2 : places.length;
  listFindings(block, places.slice(0, open));
  const rest = places.slice(open);
  if (rest.length > 0) listFindings(addFold(block, `${rest.flat().length} more`), rest);
}

/**
 * Warnings that differ only in their numbers are folded under the first of them.
 * @param {Parent} parent
 * @param {Cell[]} cells Those with warnings.
 */
function addCellWarnings(parent, cells) {
  const fold = addFold(parent, `Warnings about ${counted(cells.length, "cell")}`);
  const all = cells.flatMap((cell) => cell.warnings.map((text) => ({ cell, text })));
  for (const alike of groups(all, ({ text }) => text.replace(/\b\d[\d.,]*/g, "#"))) {
    const same = alike.every(({ text }) => text === alike[0].text);
    const summary = `${counted(alike.length, "cell")}${same ? ":" : ", such as:"} ${alike[0].text}`;
    const list = addFold(fold, summary).append("ul");
    for (const { cell, text } of alike) {
      const name = [cell.series, placeText(cell)].filter(Boolean).join("; ");
      list.append("li").text(same ? name : `${name}: ${text}`);
    }
  }
}

/**
 * @param {string} name
 * @param {string} description
 */
export function addTitle(name, description) {
  document.title = `${name} · Laggard`;
  const header = d3.select("#summary");
  header.append("h1").text(name);
  if (description) header.append("p").attr("class", "description").text(description);
  return header;
}

/** @param {Results} results */
export function addSummary({ name, description, cells, findings, warnings }) {
  const header = addTitle(name, description);
  const scope = `${counted(cells.length, "cell")}; ${conditions(cells)}`.replace(/; $/, ".");
  header.append("p").attr("class", "note").text(scope);
  addFindings(header, findings);

  const warned = cells.filter((cell) => cell.warnings.length > 0);
  if (warnings.length + warned.length === 0) return;
  const block = header.append("div").attr("class", "warnings");
  for (const text of new Set(warnings)) block.append("p").text(text);
  if (warned.length > 0) addCellWarnings(block, warned);
}
