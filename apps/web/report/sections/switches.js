// The legend that switches series on and off, in every figure and table.
import { drawSwatch } from "#web/chart/marks.js";
import { setShown, styles } from "#web/report/series.js";

export function addSwitches() {
  const bar = d3.select("#switches");
  for (const [series, style] of styles) {
    const label = bar.append("label");
    const box = label.append("input").attr("type", "checkbox").property("checked", true);
    box.on("change", () => setShown(series, box.property("checked")));
    const swatch = label.append("svg").attr("viewBox", "0 0 24 12").attr("aria-hidden", true);
    drawSwatch(swatch.append("g"), style, 0, 6);
    label.append("span").text(series);
  }
}
