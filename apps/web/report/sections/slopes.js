// The table of fitted slopes.
import { formatFixed } from "#web/chart/numbers.js";
import { addPager, addSection } from "#web/report/controls.js";
import { groups } from "#web/report/groups.js";
import { INTERVALS, formatInterval, metric } from "#web/report/metrics.js";
import { numbersOn, placeText } from "#web/report/places.js";
import { addTableFrame, drawTable } from "#web/report/sections/table.js";
import { isShown, keepDrawn } from "#web/report/series.js";

/** @import { Results } from "#web/report/results.js" */

/** @param {Results} results */
export function addSlopes({ cells, slopes }) {
  if (slopes.length === 0) return;
  const { section, controls } = addSection("slopes", "Fitted slopes");
  const fitted = slopes.flatMap((slope) => slope.cells).map((id) => cells[id]);
  const page = addPager(controls, [...new Set(fitted)], ["workers"], 9);
  const frame = addTableFrame(
    section,
    `Slopes of log error against log N, with ${INTERVALS}. The bounds are upper bounds on the ` +
      "error, so a fitted slope may well be steeper.",
  );
  const names = [...new Set(slopes.map((slope) => slope.metric))];
  const columns = ["Series", "N", ...names.map((name) => metric(name).title), "Bound"];

  const lines = groups(slopes, ({ cells: [id] }) => {
    return JSON.stringify([cells[id].series, placeText(cells[id], ["workers"])]);
  });
  const rows = lines.map((fits) => {
    const members = fits.flatMap((fit) => fit.cells).map((id) => cells[id]);
    const bound = fits.find((fit) => fit.bound)?.bound;
    const entries = [
      { text: members[0].series, small: [placeText(members[0], ["workers"])] },
      { text: d3.extent(numbersOn(members, "workers")).join(" to ") },
      ...names.map((name) => {
        const fit = fits.find((fit) => fit.metric === name);
        if (!fit) return { text: "–" };
        return { text: formatFixed(fit.value), small: [formatInterval(fit, formatFixed)] };
      }),
      { text: formatFixed(bound?.slope ?? null), small: [bound?.text ?? ""] },
    ];
    return { cell: members[0], entries };
  });
  rows.sort((a, b) => a.cell.situation - b.cell.situation);
  const draw = () => {
    const shown = rows.filter(({ cell }) => isShown(cell) && page().includes(cell));
    drawTable(
      frame,
      columns,
      shown.map(({ entries }) => entries),
    );
  };
  controls.on("change", draw);
  keepDrawn(draw);
}
