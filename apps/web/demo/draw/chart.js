// Axes, and the series that are drawn between them.
import { linearTicks, logTicks } from "#web/chart/ticks.js";
import { TYPE, markers, stroke, write } from "#web/demo/draw/pen.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 * @import { Tick } from "#web/chart/ticks.js"
 * @import { Look, Point } from "#web/demo/draw/pen.js"
 * @typedef {number | null | undefined} Value
 * @typedef {{domain: number[], log?: boolean, ticks?: Tick[], title?: string}} Axis
 */

/** Errors under this are rounding, and are drawn as zero. */
const LEAST_ERROR = 1e-20;
let clips = 0;

/** @type {(value: Value) => value is number} */
const exists = (value) => typeof value === "number";

/**
 * An axis over the values, with a margin.
 * @param {Value[]} values
 * @returns {Axis}
 */
export function around(values, share = 0.08) {
  const [low = 0, high = 1] = d3.extent(values.filter(exists));
  const margin = share * (high - low) || Math.abs(high) || 1;
  return { domain: [low - margin, high + margin] };
}

/**
 * A logarithmic axis. If any error is zero, the bottom of the axis is labelled 0.
 * @param {Value[]} errors
 * @param {number} room The most labels that fit.
 * @returns {Axis}
 */
export function errorAxis(errors, room) {
  const known = errors.filter(exists);
  const [least = 0.1, most = 1] = d3.extent(known.filter((error) => error > LEAST_ERROR));
  const [low, high] = [Math.min(least / 2, most / 100), most * 2];
  const ticks = logTicks(low, high, room).filter(({ text }) => text);
  if (known.every((error) => error > LEAST_ERROR)) return { domain: [low, high], log: true, ticks };
  const foot = low / (high / low) ** (1 / room);
  return { domain: [foot, high], log: true, ticks: [{ value: foot, text: "0" }, ...ticks] };
}

/**
 * @param {Axis} axis
 * @param {number[]} range
 */
function scaleOf({ domain, log }, range) {
  return (log ? d3.scaleLog().clamp(true) : d3.scaleLinear()).domain(domain).range(range);
}

/**
 * @param {Group} parent
 * @param {Tick} tick
 * @param {Point} point
 * @param {string} anchor
 */
function label(parent, { text = "", exponent }, point, anchor) {
  const written = write(parent, text, point, { anchor });
  if (exponent)
    written
      .append("tspan")
      .attr("dy", -5)
      .attr("font-size", TYPE - 3)
      .text(exponent);
}

/**
 * Draws an axis under the box. Its title takes the place of labels at the right end.
 * @param {Group} parent
 * @param {Box} box
 * @param {Axis} axis
 */
export function axisUnder(parent, { left, right, bottom }, axis) {
  const x = scaleOf(axis, [left, right]);
  const {
    domain,
    title = "",
    ticks = linearTicks(domain[0], domain[1], (right - left) / 55),
  } = axis;
  stroke(parent, { colour: colours.faint }, `M${left},${bottom}H${right}`);
  const name = write(parent, title, [right, bottom + 15], { anchor: "end", colour: colours.ink });
  const free = title ? right - (name.node()?.getComputedTextLength() ?? 0) - 20 : Infinity;
  for (const tick of ticks) {
    stroke(parent, { colour: colours.faint }, `M${x(tick.value)},${bottom}v5`);
    if ((x(tick.value) ?? 0) < free)
      label(parent, tick, [x(tick.value) ?? 0, bottom + 15], "middle");
  }
  return x;
}

/**
 * Draws axes around the box. They need a margin of 50 units on its left and 24 below it.
 * @param {Group} parent
 * @param {Box} box
 * @param {Axis} across
 * @param {Axis} up
 */
export function chart(parent, box, across, up) {
  const { left, right, top, bottom } = box;
  const y = scaleOf(up, [bottom, top]);
  for (const tick of up.ticks ??
    linearTicks(up.domain[0], up.domain[1], Math.max((bottom - top) / 36, 2))) {
    stroke(parent, { colour: colours.rule }, `M${left},${y(tick.value)}H${right}`);
    label(parent, tick, [left - 7, y(tick.value) ?? 0], "end");
  }
  const x = axisUnder(parent, box, across);

  const id = `clip-${clips++}`;
  const outline = `M${left - 8},${top - 4}H${right + 8}V${bottom + 7}H${left - 8}Z`;
  parent.append("clipPath").attr("id", id).append("path").attr("d", outline);
  const inside = parent.append("g").attr("clip-path", `url(#${id})`);

  /** @type {(across: number, up: number) => Point} */
  const at = (across, up) => [x(across) ?? 0, Math.max(-1e4, Math.min(y(up) ?? 0, 1e4))];

  /**
   * Adds a series, and returns a function that sets its values. The line has a gap at each missing
   * value.
   * @param {Look} look
   * @param {d3.CurveFactory} curve
   * @returns {(xs: Value[], ys: Value[]) => void}
   */
  function series(look, curve = d3.curveLinear) {
    const line = look.weight ? stroke(inside, look) : null;
    const mark = look.marker ? markers(inside, look) : null;
    const trace = d3
      .line()
      .curve(curve)
      .defined(([x]) => !Number.isNaN(x));
    return (xs, ys) => {
      /** @type {Point[]} */
      const points = xs.map((x, index) => {
        const y = ys[index];
        return exists(x) && exists(y) ? at(x, y) : [NaN, NaN];
      });
      line?.attr("d", trace(points) ?? "");
      mark?.(points.filter(([x]) => !Number.isNaN(x)));
    };
  }
  return { at, series };
}
