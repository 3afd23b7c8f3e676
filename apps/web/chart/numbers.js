// Formats numbers for display.

/** @param {string} text */
const withMinus = (text) => text.replaceAll("-", "−");

/**
 * Whole numbers in full, others to `digits` significant digits, and extremes as 1.2e−9.
 * @param {number | null} value
 */
export function formatNumber(value, digits = 3) {
  if (value === null) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e7)) {
    // Not d3's "~e", which in version 5 trims the zeros of the exponent too.
    const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
    return withMinus(`${Number(mantissa)}e${Number(exponent)}`);
  }
  return withMinus(d3.format(size >= 10 ** digits ? ",.0f" : `,.${digits}~r`)(value));
}

/** @param {number | null} value */
export function formatFixed(value, decimals = 2) {
  return value === null ? "–" : withMinus(d3.format(`.${decimals}f`)(value));
}

/**
 * A percentage, with enough digits that a share just below 1 is not rounded to 100%.
 * @param {number | null} share
 */
export function formatShare(share) {
  if (share === null) return "–";
  const nines = share > 0.999 && share < 1 ? Math.floor(-Math.log10(1 - share)) : 0;
  return `${formatNumber(100 * share, Math.max(3, Math.min(nines + 1, 12)))}%`;
}

/**
 * "1 round", "2,000 rounds".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${d3.format(",")(count)} ${count === 1 ? noun : plural}`;
}
