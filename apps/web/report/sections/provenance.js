// The information needed to reproduce the results: seed, version, host and scenario.
import { counted } from "#web/chart/numbers.js";
import { addSection } from "#web/report/controls.js";

/**
 * @import { Parent } from "#web/report/controls.js"
 * @import { Results } from "#web/report/results.js"
 */

/**
 * @param {Parent} section
 * @param {Pick<Results, "version" | "host">} results
 * @param {string[][]} first Pairs of a term and its text.
 */
export function listOrigin(section, { version, host }, first = []) {
  const list = section.append("dl");
  for (const [term, text] of [
    ...first,
    ["Version", `Laggard ${version}`],
    ["Host", [host.system, host.cpu, counted(host.cores, "core")].filter(Boolean).join(", ")],
  ]) {
    list.append("dt").text(term);
    list.append("dd").text(text);
  }
}

/** @param {Results} results */
export function addProvenance(results) {
  const { section } = addSection("scenario", "Scenario");
  listOrigin(section, results, [["Seed", `${results.seed}`]]);
  section.append("pre").text(results.scenario);
}
