// A study's report, from top to bottom.
import { addSection } from "#web/report/controls.js";
import { listOrigin } from "#web/report/sections/provenance.js";
import { addTitle } from "#web/report/sections/summary.js";
import { followDarkScheme } from "#web/study/dark.js";
import { addFigure } from "#web/study/figure.js";
import { looksOf } from "#web/study/looks.js";

/** @import { Study, StudyResults } from "#web/study/results.js" */

/** @param {Study} study */
function addSummary({ title, description, findings, warnings }) {
  const header = addTitle(title, description);
  if (findings.length > 0) {
    const block = header.append("div").attr("class", "findings");
    block.append("h2").text("Findings");
    const list = block.append("ul");
    for (const text of findings) list.append("li").text(text);
  }
  if (warnings.length > 0) {
    const block = header.append("div").attr("class", "warnings");
    for (const text of new Set(warnings)) block.append("p").text(text);
  }
}

/** @param {StudyResults} results */
export function addStudy(results) {
  const { study } = results;
  d3.select("html").classed("study", true);
  d3.select("#switches").remove();
  followDarkScheme();
  addSummary(study);

  const looks = looksOf(study);
  const fitters = study.sections.flatMap(({ title, text, figures }, index) => {
    const { section } = addSection(`section-${index + 1}`, title);
    if (text) section.append("p").text(text);
    const shelf = section.append("div").attr("class", "figures");
    return figures.flatMap(
      (figure, place) => addFigure(shelf, `figure-${index + 1}-${place + 1}`, figure, looks) ?? [],
    );
  });
  listOrigin(addSection("provenance", "Provenance").section, results);

  // A figure's width is known only after all figures have been added to the page.
  const fit = () => fitters.forEach((fitter) => fitter());
  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
}
