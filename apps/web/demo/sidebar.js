// The sidebar: the lesson's text and its settings.
import { showControls } from "#web/demo/controls.js";
import { fieldsOf } from "#web/demo/fields.js";
import { LESSONS } from "#web/demo/lessons.js";

/** @type {import("#web/demo/fields.js").Field} */
const VIEW = { label: "View", presets: { round: "one round", trend: "many rounds" }, closed: true };

/**
 * @param {import("#web/demo/state.js").State} state
 * @param {boolean} all Whether to show every setting instead of the lesson's text.
 * @param {(key: string, value: string, sliding?: boolean) => void} onChange `key` is a setting's
 *   name or "scene".
 */
export function showSidebar(state, all, onChange) {
  const { question, attempt, notice, scenes, controls } = LESSONS[state.lesson - 1];
  document.title = `${question} · Laggard`;
  d3.select("#question").text(question);
  d3.select("#try").text(attempt);
  d3.select("#notice").text(notice);
  d3.select("#guide").property("hidden", all);
  d3.select("#all-settings").attr("aria-pressed", all);

  const fields = fieldsOf(state).filter(([key]) => all || controls.includes(key));
  d3.select("#settings").classed("all", all && fields.length > 8);
  if (scenes.length > 1) fields.unshift(["scene", VIEW]);
  showControls(fields, { ...state.settings, scene: state.scene }, onChange);
}
