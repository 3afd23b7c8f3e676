// A figure of a study on the page: its title, its content and its download.
import { download } from "#web/chart/download.js";
import { drawSheet } from "#web/chart/sheet.js";
import { heatMapChart } from "#web/study/figures/heat_map.js";
import { lanesChart } from "#web/study/figures/lanes.js";
import { plotChart } from "#web/study/figures/plot.js";
import { stacksChart } from "#web/study/figures/stacks.js";
import { addTable } from "#web/study/figures/table.js";

/**
 * @import { Drawing } from "#web/chart/sheet.js"
 * @import { Parent } from "#web/report/controls.js"
 * @import { Looks } from "#web/study/looks.js"
 * @import { Content, Figure } from "#web/study/results.js"
 *
 * @typedef {object} Chart
 * @property {Drawing} drawing
 * @property {boolean} [wide] The chart takes the full width of the page.
 * @property {number} [widest] The chart's maximum width.
 * @property {string} [remark] Follows the caption.
 */

const NARROWEST = 300;

/**
 * @param {Content} content
 * @param {Looks} looks
 * @returns {Chart | null} Null if there is nothing to draw.
 */
function chartOf(content, looks) {
  if (content.type === "plot") return plotChart(content, looks);
  if (content.type === "heat_map") return heatMapChart(content);
  if (content.type === "stacks") return stacksChart(content, looks);
  if (content.type === "lanes") return lanesChart(content, looks);
  return null;
}

/**
 * @param {Parent} frame
 * @param {Figure} figure A table, a listing, or a chart with nothing to draw.
 */
function addText(frame, { content, caption }) {
  if (content.type === "listing" && content.text) {
    frame.classed("wide", true).append("pre").text(content.text);
  } else if (content.type === "table" && content.rows.length > 0) {
    addTable(frame.classed("wide", true), content);
  } else {
    frame.append("p").attr("class", "empty note").text("There are no values to show.");
  }
  if (caption) frame.append("figcaption").attr("class", "note").text(caption);
}

/**
 * @param {Parent} parent
 * @param {string} id
 * @param {Figure} figure
 * @param {Looks} looks
 * @returns {(() => void) | void} For a chart, a function that redraws it at its current width.
 */
export function addFigure(parent, id, figure, looks) {
  const frame = parent.append("figure").attr("id", id);
  const head = frame.append("header");
  if (figure.title) head.append("h3").text(figure.title);
  const chart = chartOf(figure.content, looks);
  if (!chart) return addText(frame, figure);

  const { drawing, wide = false, widest, remark = "" } = chart;
  frame.classed("wide", wide).style("max-width", widest ? `${widest}px` : "none");
  const controls = head.append("div").attr("class", "controls");
  const button = controls.append("button").attr("type", "button").text("Download SVG");
  const holder = /** @type {HTMLElement} */ (frame.append("div").attr("class", "chart").node());
  const name =
    figure.title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? id;

  let drawnWidth = 0;
  return () => {
    const width = Math.max(holder.clientWidth, NARROWEST);
    if (width === drawnWidth) return;
    drawnWidth = width;
    const panels = [{ title: "", subtitle: "", drawing }];
    const svg = drawSheet({ legend: [], panels, caption: `${figure.caption} ${remark}`, width });
    d3.select(svg)
      .attr("role", "img")
      .attr("aria-label", `${figure.title}. ${figure.caption}`.replace(/\p{Cc}/gu, " "));
    holder.replaceChildren(svg);
    button.on("click", () => download(svg, `${name}.svg`));
  };
}
