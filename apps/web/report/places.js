// The axes of a sweep: where a cell lies on them, and how cells divide into panels and pages.
import { inHandyUnit, suitsLog } from "#web/chart/scale.js";
import { groups } from "#web/report/groups.js";

/**
 * @import { Axis } from "#web/chart/scale.js"
 * @import { Cell } from "#web/report/results.js"
 */

/** @type {Record<string, string>} */
const AXIS_TITLES = {
  deadline: "Deadline (ms)",
  workers: "Workers, N",
  points: "Inputs a round, K",
  drop: "Probability of losing a reply, p",
  stragglers: "Stragglers a round, S",
  burst: "Mean burst length (workers)",
  wait_for: "Replies waited for, M",
  hedge_after: "Hedge after (ms)",
  slow_share: "Share of slow workers",
  slow_factor: "Slowdown of slow workers (times)",
  link_latency: "Link latency (ms)",
  bandwidth: "Bandwidth (bytes/s)",
  rate: "Rounds submitted a second",
  in_flight: "Rounds in flight",
};

/** @type {Record<string, string>} */
const SYMBOLS = { workers: "N", points: "K", stragglers: "S" };

/** @type {(axis: string) => string} */
export const axisNoun = (axis) => SYMBOLS[axis] ?? axis.replaceAll("_", " ");

/**
 * "N = 100", "deadline 20ms", "heavy tail".
 * @param {string} key
 * @param {unknown} value
 */
export function settingText(key, value) {
  if (key === "case") return `${value}`;
  return `${axisNoun(key)}${key in SYMBOLS ? " =" : ""} ${value === "" ? "unset" : value}`;
}

/** @type {(cells: Cell[]) => string[]} */
export const axesOf = (cells) => [...new Set(cells.flatMap((cell) => Object.keys(cell.at)))];

/** @type {(cell: Cell, axis: string) => number | null} */
export const numberAt = (cell, axis) => cell.at[axis]?.number ?? null;

/** @type {(cells: Cell[]) => string[]} */
export const numericAxes = (cells) =>
  axesOf(cells).filter((axis) => cells.some((cell) => numberAt(cell, axis) !== null));

/**
 * The distinct numbers that cells have on an axis.
 * @param {Cell[]} cells
 * @param {string} axis
 */
export function numbersOn(cells, axis) {
  return [...new Set(cells.map((cell) => numberAt(cell, axis)))].filter((n) => n !== null);
}

/**
 * @param {string} axis
 * @param {Cell[]} cells
 * @returns {Axis}
 */
export function sweepAxis(axis, cells) {
  const numbers = numbersOn(cells, axis);
  const round = numbers.every(
    (n) => (Number.isInteger(n) && axis !== "deadline") || n === Number(n.toPrecision(2)),
  );
  const title = AXIS_TITLES[axis] ?? axisNoun(axis);
  return inHandyUnit(
    { title, log: suitsLog(numbers), ticks: round ? numbers : [] },
    Math.max(...numbers),
  );
}

/**
 * "heavy tail, drop 0.1"
 * @param {Cell} cell
 * @param {string[]} [except] Axes to leave out.
 */
export function placeText(cell, except = []) {
  return Object.entries(cell.at)
    .filter(([axis]) => !except.includes(axis))
    .map(([axis, { text }]) => settingText(axis, text))
    .join(", ");
}

/**
 * Groups cells into facets. The cells of a facet differ only in their series and along the
 * `spanned` axes, and are drawn in one panel.
 * @param {Cell[]} cells
 * @param {string[]} spanned
 */
export function facets(cells, spanned) {
  return groups(cells, (cell) => placeText(cell, spanned));
}

/**
 * Divides cells into pages of at most `most` facets, by fixing the values of as few axes as
 * possible. Numeric axes and axes with many values are fixed first, so that named cases stay on the
 * same page.
 * @param {Cell[]} cells
 * @param {string[]} spanned
 * @param {number} most
 * @returns {{label: string, cells: Cell[]}[]}
 */
export function pages(cells, spanned, most) {
  const axes = axesOf(cells);
  const lengthOf = (/** @type {string} */ axis) => groups(cells, (c) => c.at[axis]?.text).length;
  const free = axes
    .filter((axis) => !spanned.includes(axis))
    .sort(
      (a, b) =>
        numbersOn(cells, b).length - numbersOn(cells, a).length || lengthOf(b) - lengthOf(a),
    );

  for (let count = 0; ; count += 1) {
    const fixed = free.slice(0, count);
    const varying = axes.filter((axis) => !fixed.includes(axis));
    const split = facets(cells, varying);
    if (count === free.length || split.every((page) => facets(page, spanned).length <= most)) {
      return split.map((page) => ({ label: placeText(page[0], varying) || "others", cells: page }));
    }
  }
}
