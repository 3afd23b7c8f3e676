// From cells to the points and panels of a plot.
import { plot } from "#web/chart/plot.js";
import { cellTip, heading } from "#web/report/captions.js";
import { estimate, metricAxis } from "#web/report/metrics.js";
import { facets, numberAt } from "#web/report/places.js";
import { bySeries, styleOf } from "#web/report/series.js";

/**
 * @import { Key } from "#web/chart/marks.js"
 * @import { Coordinate, Point, Trace } from "#web/chart/plot.js"
 * @import { Axis } from "#web/chart/scale.js"
 * @import { Panel } from "#web/chart/sheet.js"
 * @import { Cell } from "#web/report/results.js"
 */

/**
 * @param {Cell} cell
 * @param {Coordinate} x
 * @param {string[]} names The metric on the y axis, and then any others to show on hover.
 * @returns {Point}
 */
export function cellPoint(cell, x, names) {
  const marker = cell.failed_rounds > 0 ? "hollow" : "solid";
  return { x, y: estimate(cell, names[0]), cell: cell.id, marker, tip: () => cellTip(cell, names) };
}

/**
 * A line and a band for each series.
 * @param {Cell[]} cells
 * @param {string} axis
 * @param {string} name The metric.
 * @returns {Trace[]}
 */
export function tracesAlong(cells, axis, name) {
  return bySeries(cells).map((series) => ({
    style: styleOf(series[0]),
    joined: d3.curveLinear,
    band: true,
    points: series
      .map((cell) => cellPoint(cell, { value: numberAt(cell, axis) }, [name]))
      .sort((a, b) => Number(a.x.value) - Number(b.x.value)),
  }));
}

/**
 * One panel of the metric for each facet. Panels of the same workload share their y scale, so that
 * they are easy to compare. Different workloads do not, because their errors are not comparable.
 * @param {Cell[]} cells
 * @param {string[]} spanned
 * @param {string} name The metric.
 * @param {(facet: Cell[]) => {x: Axis, traces: Trace[], notes?: Key[]}} contentOf
 * @returns {Panel[]}
 */
export function metricPanels(cells, spanned, name, contentOf) {
  const contents = facets(cells, spanned).map((facet) => ({
    facet,
    workload: `${facet[0].config.workload} ${facet[0].data}`,
    ...contentOf(facet),
  }));
  return contents.map(({ facet, workload, x, traces, notes }) => {
    const alike = contents.filter((other) => other.workload === workload);
    const y = metricAxis(
      name,
      alike.flatMap((other) => other.facet),
    );
    const peers = alike.flatMap((other) => other.traces);
    return { ...heading(facet, cells), notes, drawing: plot({ x, y, traces, peers }) };
  });
}
