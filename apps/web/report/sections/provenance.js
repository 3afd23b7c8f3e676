// What it takes to get these results again.
import { counted } from "#web/chart/numbers.js";
import { addSection } from "#web/report/controls.js";

/** @param {import("#web/report/results.js").Results} results */
export function addProvenance({ scenario, seed, version, host }) {
  const { section } = addSection("scenario", "Scenario");
  const list = section.append("dl");
  for (const [term, text] of [
    ["Seed", `${seed}`],
    ["Version", `Laggard ${version}`],
    ["Host", [host.system, host.cpu, counted(host.cores, "core")].filter(Boolean).join(", ")],
  ]) {
    list.append("dt").text(term);
    list.append("dd").text(text);
  }
  section.append("pre").text(scenario);
}
