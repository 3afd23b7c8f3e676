// A section of the page, and the menus at its head.
import { metric } from "#web/report/metrics.js";
import { pages } from "#web/report/places.js";

/**
 * @import { Cell } from "#web/report/results.js"
 * @typedef {d3.Selection<any, unknown, any, any>} Parent
 *
 * @typedef {object} Menu
 * @property {string} name The URL can preselect an option by this name, as in
 *   `report.html?y=mse_median`.
 * @property {string} label
 * @property {{value: string, text: string}[]} options
 * @property {string} [initial]
 */

/**
 * @param {string} id
 * @param {string} title
 */
export function addSection(id, title) {
  const section = d3.select("main").append("section").attr("id", id);
  const head = section.append("header");
  head.append("h2").text(title);
  d3.select("nav").append("a").attr("href", `#${id}`).text(title);
  return { section, controls: head.append("div").attr("class", "controls") };
}

/**
 * Adds a drop-down menu. It is hidden if it has only one option.
 * @param {Parent} parent
 * @param {Menu} menu
 * @returns {() => string} The value now chosen.
 */
export function addMenu(parent, { name, label, options, initial }) {
  const field = parent
    .append("label")
    .text(label)
    .property("hidden", options.length < 2);
  const select = field.append("select").attr("name", name);
  for (const { value, text } of options) select.append("option").attr("value", value).text(text);
  const wishes = [new URLSearchParams(location.search).get(name), initial];
  const wish = wishes.find((wish) => options.some(({ value }) => value === wish));
  if (wish) select.property("value", wish);
  return () => select.property("value");
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string[]} metrics
 * @returns {Menu}
 */
export function metricMenu(name, label, metrics) {
  return { name, label, options: metrics.map((value) => ({ value, text: metric(value).title })) };
}

/**
 * Splits the cells into pages, and adds a menu to choose one. It starts on the page with the most
 * cells, or on the last such page, such as the one with the latest deadline.
 * @param {Parent} parent
 * @param {Cell[]} cells
 * @param {string[]} spanned The axes that vary within a facet.
 * @param {number} most The maximum number of facets on a page.
 * @returns {() => Cell[]} The cells of the page now chosen.
 */
export function addPager(parent, cells, spanned, most) {
  const all = pages(cells, spanned, most);
  const options = all.map(({ label }) => ({ value: label, text: label }));
  const initial = all.reduce((a, b) => (b.cells.length >= a.cells.length ? b : a)).label;
  const chosen = addMenu(parent, { name: "at", label: "At", options, initial });
  return () => all.find(({ label }) => label === chosen())?.cells ?? [];
}
