// The stage is the SVG that shows a scene. This module draws the server's answer on it, and saves
// it as a file.
import { drawBox } from "#web/chart/axes.js";
import { download } from "#web/chart/download.js";
import { FONT } from "#web/chart/text.js";
import { HEIGHT, WIDTH } from "#web/demo/draw/pen.js";
import { drawGradient } from "#web/demo/scenes/gradient.js";
import { drawRound } from "#web/demo/scenes/round.js";
import { drawSpeedup } from "#web/demo/scenes/speedup.js";
import { drawTrend } from "#web/demo/scenes/trend.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Group } from "#web/chart/text.js"
 * @import { Harmed } from "#web/demo/draw/timeline.js"
 * @import { Layout } from "#web/demo/handles.js"
 * @import { Settings } from "#web/demo/protocol.js"
 *
 * @typedef {object} Context
 * @property {Settings} settings The settings of the request that was answered.
 * @property {Harmed} harmed
 * @property {number} [horizon] If set, the time axis ends at this fixed time.
 * @property {(changes: Settings) => void} edit
 *
 * @typedef {object} Picture
 * @property {(time: number) => void} show
 * @property {number[]} moments The times at which stepping pauses. Empty for a static scene.
 * @property {string} summary For a screen reader.
 * @property {Layout} [handles]
 */

/** @type {Record<string, (parent: Group, answer: any, context: Context) => Picture>} */
const SCENES = { round: drawRound, trend: drawTrend, gradient: drawGradient, speedup: drawSpeedup };

/** @type {d3.Selection<SVGSVGElement, unknown, HTMLElement, unknown>} */
export const stage = d3.select("#stage");
stage.attr("viewBox", `0 0 ${WIDTH} ${HEIGHT}`).attr("font-family", FONT);
const layer = stage.append("g");

export function clearStage() {
  layer.selectAll("*").remove();
}

/**
 * @param {{scene: string}} answer
 * @param {Context} context
 */
export function drawScene(answer, context) {
  clearStage();
  drawBox(layer, { left: 0, right: WIDTH, top: 0, bottom: HEIGHT }, colours.ground);
  return SCENES[answer.scene](layer, answer, context);
}

/** @param {string} name */
export function saveStage(name) {
  const copy = d3.create("svg").attr("width", WIDTH).attr("height", HEIGHT);
  copy.attr("viewBox", stage.attr("viewBox")).attr("font-family", FONT);
  const svg = /** @type {SVGSVGElement} */ (copy.node());
  stage.node()?.childNodes.forEach((child) => svg.append(child.cloneNode(true)));
  copy.selectAll(".unsaved").remove();
  download(svg, name);
}
