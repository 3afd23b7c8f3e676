// A panel of bars: a row for each series, and a column for each quantity.
import { drawBox, drawRule } from "#web/chart/axes.js";
import { showOnHover } from "#web/chart/hover.js";
import { drawMarker } from "#web/chart/marks.js";
import { INK } from "#web/chart/styles.js";
import { LEADING, SMALL, drawParagraph, drawText, textWidth, wrap } from "#web/chart/text.js";

/**
 * @import { Target, Tip } from "#web/chart/hover.js"
 * @import { Coordinate } from "#web/chart/plot.js"
 * @import { Drawing } from "#web/chart/sheet.js"
 * @import { Style } from "#web/chart/styles.js"
 *
 * @typedef {Coordinate & {text: string, tip: () => Tip}} Bar
 * @typedef {{label: string, style: Style, cell: number, bars: Bar[]}} Row
 * @typedef {{title: string, most: number}} Column
 */

const VALUE_WIDTH = 56;

/**
 * @param {Column[]} columns
 * @param {Row[]} rows
 * @returns {Drawing}
 */
export function bars(columns, rows) {
  return (parent, width) => {
    const labelWidth = Math.min(d3.max(rows, (row) => textWidth(row.label, SMALL)) ?? 0, 170) + 1;
    const first = labelWidth + 30;
    const pitch = (width - first) / columns.length;
    const leftOf = (/** @type {number} */ column) => first + column * pitch;

    /** @type {Target[]} */
    const targets = [];
    let top = 4;
    for (const { label, style, cell, bars } of rows) {
      const y = top + LEADING / 2;
      drawMarker(parent, style, 6, y);
      drawParagraph(parent, label, { left: 17, top, width: labelWidth }, { colour: INK });
      const row = parent.append("g").attr("data-cell", cell);
      for (const [column, { value, low, high, text, tip }] of bars.entries()) {
        const left = leftOf(column);
        const at = (/** @type {number | null | undefined} */ end) =>
          left + ((pitch - VALUE_WIDTH) * (end ?? value ?? 0)) / (columns[column].most || 1);
        const box = { left, right: at(value), top: y - 6, bottom: y + 6 };
        drawBox(row, box, style.colour);
        drawRule(row, [at(low), y], [at(high), y]);
        drawText(row, text, Math.max(at(high), box.right) + 4, y).attr("font-size", SMALL);
        targets.push({ ...box, right: box.right + 30, colour: style.colour, tip });
      }
      top += wrap(label, labelWidth, SMALL).length * LEADING + 2;
    }

    const bottoms = columns.map(({ title }, column) => {
      const left = leftOf(column);
      drawRule(parent, [left, 2], [left, top]);
      drawRule(parent, [left, top], [left + pitch - VALUE_WIDTH, top]);
      return drawParagraph(
        parent,
        title,
        { left, top: top + 4, width: pitch - 8 },
        { colour: INK },
      );
    });
    showOnHover(parent, targets);
    return Math.max(...bottoms);
  };
}
