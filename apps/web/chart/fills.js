// Fill patterns for areas. Each has a texture as well as a colour, so that it can be told apart
// when printed in greyscale.

/**
 * @import { Style } from "#web/chart/styles.js"
 * @import { Group } from "#web/chart/text.js"
 */

const COLOURS = [
  "#4e9bd0",
  "#f0b440",
  "#4dbb9d",
  "#e58a4d",
  "#dba1c1",
  "#b9bec5",
  "#a9d8f4",
  "#c2c26b",
];

/** Paths over a tile of 6 by 6. */
const TEXTURES = [
  "",
  "M-1,7L7,-1M-1,1L1,-1M5,7L7,5",
  "M2.5,2.5h1v1h-1Z",
  "M-1,-1L7,7M-1,5L1,7M5,-1L7,1",
  "M0,3H6",
  "M0,0L6,6M0,6L6,0",
  "M0,3H6M3,0V6",
];

let patterns = 0;

/**
 * Defines a fill pattern inside `parent`, so that it is included when the figure is downloaded.
 * @param {Group} parent
 * @param {number} index Selects the colour and the texture.
 * @returns {Style & {fill: string}}
 */
export function defineFill(parent, index) {
  const colour = COLOURS[index % COLOURS.length];
  const id = `fill-${patterns++}`;
  const tile = parent.append("defs").append("pattern").attr("id", id);
  tile.attr("width", 6).attr("height", 6).attr("patternUnits", "userSpaceOnUse");
  tile.append("rect").attr("width", 6).attr("height", 6).attr("fill", colour);
  const texture = tile.append("path").attr("d", TEXTURES[index % TEXTURES.length]);
  texture
    .attr("fill", "none")
    .attr("stroke", "black")
    .attr("stroke-width", 0.8)
    .attr("opacity", 0.4);
  return { colour, fill: `url(#${id})` };
}
