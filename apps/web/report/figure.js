// A figure on the page: its menus, its drawing and its download.
import { download } from "#web/chart/download.js";
import { FULL_WIDTH, drawSheet } from "#web/chart/sheet.js";
import { conditions } from "#web/report/captions.js";
import { addMenu, addPager, addSection } from "#web/report/controls.js";
import { isShown, keepDrawn } from "#web/report/series.js";

/**
 * @import { Sheet } from "#web/chart/sheet.js"
 * @import { Menu } from "#web/report/controls.js"
 * @import { Cell } from "#web/report/results.js"
 *
 * @typedef {Record<string, string>} Choices What each menu is set to, by its name.
 *
 * @typedef {object} Figure
 * @property {string} id
 * @property {string} title
 * @property {Cell[]} cells The cells that the figure can show. If empty, it is omitted.
 * @property {string[]} spanned The axes that vary within a panel.
 * @property {number} mostFacets With more facets than this, the figure is split into pages.
 * @property {Menu[]} [menus]
 * @property {(cell: Cell, choices: Choices) => boolean} [admits]
 * @property {(cells: Cell[], choices: Choices) => Sheet} sheet Builds the drawing. Its caption is
 *   appended to the list of shared settings.
 */

/** @param {Figure} figure */
export function addFigure({ id, title, cells, spanned, mostFacets, menus = [], admits, sheet }) {
  if (cells.length === 0 || menus.some((menu) => menu.options.length === 0)) return;
  const { section, controls } = addSection(id, title);
  const readers = menus.map((menu) => ({ name: menu.name, read: addMenu(controls, menu) }));
  const page = addPager(controls, cells, spanned, mostFacets);
  const button = controls.append("button").attr("type", "button").text("Download SVG");
  const frame = section.append("figure");

  const draw = () => {
    const choices = Object.fromEntries(readers.map(({ name, read }) => [name, read()]));
    const shown = page().filter((cell) => isShown(cell) && (admits?.(cell, choices) ?? true));
    button.property("disabled", shown.length === 0);
    if (shown.length === 0) {
      frame
        .text("")
        .append("p")
        .attr("class", "note")
        .text("No series that is on has a value here.");
      return;
    }
    const content = sheet(shown, choices);
    const svg = drawSheet({ ...content, caption: `${conditions(shown)} ${content.caption}` });
    d3.select(svg).attr("id", `${id}-svg`).attr("role", "img").attr("aria-label", title);
    frame
      .style("--share", svg.width.baseVal.value / FULL_WIDTH)
      .node()
      ?.replaceChildren(svg);
    button.on("click", () => download(svg, `${id}.svg`));
  };
  controls.on("change", draw);
  keepDrawn(draw);
}
