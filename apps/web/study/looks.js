// Assigns styles once per study, so that a series, a stack's part or a kind of span looks the same
// in every figure.
import { namedStyles } from "#web/chart/styles.js";

/** @typedef {ReturnType<typeof looksOf>} Looks */

/** @param {import("#web/study/results.js").Study} study */
export function looksOf({ sections }) {
  const contents = sections.flatMap(({ figures }) => figures.map(({ content }) => content));
  const series = contents.flatMap((content) => (content.type === "plot" ? content.series : []));
  const parts = contents.flatMap((content) => (content.type === "stacks" ? content.parts : []));
  const spans = contents.flatMap((content) => (content.type === "lanes" ? content.spans : []));
  const painted = [...new Set(parts.concat(spans.map(({ kind }) => kind)))];
  return {
    series: namedStyles(series.map(({ name }) => name)),
    /** The index of the fill of each part or kind. */
    paints: (/** @type {string[]} */ names) =>
      new Map(names.map((name) => [name, painted.indexOf(name)])),
  };
}
