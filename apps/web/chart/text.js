// Measures, wraps and draws text, since SVG does not wrap text by itself.

/** @typedef {d3.Selection<SVGGElement, any, any, any>} Group */

export const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const FONT_SIZE = 13;
export const SMALL = 12;
export const LEADING = 16;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @param {string} text */
export function textWidth(text, size = FONT_SIZE, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/**
 * Breaks text into lines at spaces, and inside a word only if that is wider than a line.
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
export function wrap(text, width, size = FONT_SIZE, weight = "normal") {
  const fits = (/** @type {string} */ line) => textWidth(line.trimEnd(), size, weight) <= width;
  // A formula such as "K = 20" is one word.
  const words = text.match(/\S+(?: [=/] \S+)*\s*/g) ?? [];
  const lines = [];
  for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.length > 0 && fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

/**
 * A line of text centred on `y`. Not every SVG editor honours `dominant-baseline`.
 * @param {Group} parent
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function drawText(parent, text, x, y, anchor = "start") {
  // XML forbids most control characters, even escaped.
  const printable = text.replace(/\p{Cc}/gu, " ");
  return parent
    .append("text")
    .attr("x", x)
    .attr("y", y + 4.3)
    .attr("text-anchor", anchor)
    .text(printable);
}

/**
 * Wrapped text from `top` down.
 * @param {Group} parent
 * @param {string} text
 * @param {{left: number, top: number, width: number}} box
 * @param {{colour: string, size?: number, weight?: string}} font
 * @returns {number} The y coordinate of the text's bottom edge.
 */
export function drawParagraph(parent, text, box, { colour, size = SMALL, weight = "normal" }) {
  const lines = wrap(text, box.width, size, weight);
  for (const [index, line] of lines.entries()) {
    drawText(parent, line, box.left, box.top + (index + 0.5) * LEADING)
      .attr("fill", colour)
      .attr("font-size", size)
      .attr("font-weight", weight);
  }
  return box.top + lines.length * LEADING;
}
