// Which values an axis marks, and how it writes them.
import { formatNumber } from "#web/chart/numbers.js";

/**
 * @typedef {object} Tick
 * @property {number} value
 * @property {string} [text] None for a minor tick.
 * @property {string} [exponent] Raised after the text.
 */

/**
 * Labels all ticks in the same notation: plain numbers if all are between 0.001 and 100,000, and
 * otherwise powers of ten.
 * @param {number[]} values
 * @returns {Tick[]}
 */
export function labelled(values) {
  const plain = values.every((v) => v === 0 || (Math.abs(v) >= 1e-3 && Math.abs(v) <= 1e5));
  return values.map((value) => {
    if (plain || value === 0) return { value, text: formatNumber(value, 5) };
    const [mantissa, exponent] = value.toExponential(2).split("e").map(Number);
    const text = mantissa === 1 ? "10" : `${formatNumber(mantissa)}×10`;
    return { value, text, exponent: formatNumber(exponent) };
  });
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} room The most labels that fit.
 * @returns {Tick[]}
 */
export function linearTicks(low, high, room) {
  let count = room;
  while (count > 2 && d3.ticks(low, high, count).length > room) count -= 1;
  return labelled(d3.ticks(low, high, count));
}

/**
 * Ticks for a log axis. It labels 1-2-5 steps if the range is short, and otherwise every decade or
 * every few decades, as densely as fits.
 * @param {number} low
 * @param {number} high
 * @param {number} room The most labels that fit.
 * @returns {Tick[]}
 */
export function logTicks(low, high, room) {
  const decades = d3.range(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)) + 1);
  /** @type {(mantissas: number[], stride?: number) => number[]} */
  const steps = (mantissas, stride = 1) =>
    decades
      .filter((decade) => decade % stride === 0)
      .flatMap((decade) => mantissas.map((mantissa) => Number(`${mantissa}e${decade}`)))
      .filter((value) => value >= low && value <= high);

  const fine = steps([1, 2, 5]);
  if (fine.length < 3) return linearTicks(low, high, Math.min(room, 5));
  const powers = steps([1]);
  const sparse = [1, 2, 3, 4, 5, 10, 20, 50, 200].map((stride) => steps([1], stride));
  const major =
    powers.length < 2 || (powers.length < 3 && fine.length <= room)
      ? fine
      : (sparse.find((values) => values.length <= room) ?? []);
  const minor = powers.length <= 6 ? steps(d3.range(1, 10)) : powers;
  return [
    ...labelled(major),
    ...minor.filter((value) => !major.includes(value)).map((value) => ({ value })),
  ];
}
