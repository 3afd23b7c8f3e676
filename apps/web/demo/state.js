// The user's choices, and their encoding in the URL's hash.
import { LESSONS } from "#web/demo/lessons.js";

/**
 * @import { Settings } from "#web/demo/protocol.js"
 * @typedef {{lesson: number, scene: string, speed: number, settings: Settings}} State
 * @typedef {"killed" | "slowed"} Harm
 */

export const SPEEDS = [0.25, 0.5, 1, 2, 4];
/** Matches a workload's name, or a spec such as "expr:...". Any other text is a bare formula. */
const NAMED = /^[a-z]\w+(:|$)/i;

/**
 * @param {number} lesson Counted from 1.
 * @returns {State}
 */
export function startOf(lesson, speed = 1) {
  const { scenes, settings } = LESSONS[lesson - 1];
  return { lesson, scene: scenes[0], speed, settings: { ...settings } };
}

/**
 * Reads the state from a URL hash. Missing values get the lesson's defaults. The settings are
 * validated by the server, not here.
 * @param {string} hash
 */
export function fromHash(hash) {
  const given = new URLSearchParams(hash.slice(1));
  const number = Number(given.get("lesson"));
  const speed = SPEEDS.find((speed) => speed === Number(given.get("speed")));
  const state = startOf(LESSONS[number - 1] ? number : 1, speed);
  const { scenes } = LESSONS[state.lesson - 1];
  state.scene = scenes.find((scene) => scene === given.get("scene")) ?? state.scene;
  for (const [key, value] of Object.entries(state.settings)) {
    state.settings[key] = given.get(key) ?? value;
  }
  return state;
}

/** @param {State} state */
export function toHash({ lesson, scene, speed, settings }) {
  const all = new URLSearchParams({ lesson: `${lesson}`, scene, speed: `${speed}`, ...settings });
  return `#${all}`.replace(/%2C|%3A/g, decodeURIComponent);
}

/**
 * @param {Settings} settings
 * @param {Harm} harm
 */
export function harmed(settings, harm) {
  const workers = (settings[harm]?.match(/\d+/g) ?? []).map(Number);
  return workers.filter((worker) => worker < Number(settings.workers));
}

/**
 * Kills or slows the workers. If all of them are already in that state, heals them instead.
 * @param {Settings} settings
 * @param {Harm} harm
 * @param {number[]} workers
 * @returns {Settings} The changes.
 */
export function toggled(settings, harm, workers) {
  const others = (/** @type {Harm} */ kind) =>
    harmed(settings, kind).filter((worker) => !workers.includes(worker));
  const before = harmed(settings, harm);
  const added = workers.every((worker) => before.includes(worker)) ? [] : workers;
  return {
    killed: others("killed").join(),
    slowed: others("slowed").join(),
    [harm]: [...others(harm), ...added].sort(d3.ascending).join(),
  };
}

/**
 * The settings to send for the current scene. Killed or slowed workers numbered N or above are not
 * sent, but stay in the state in case N grows again.
 * @param {State} state
 */
export function settingsToSend({ scene, settings }) {
  const sent = { ...settings };
  for (const harm of /** @type {Harm[]} */ (["killed", "slowed"])) {
    sent[harm] = harmed(settings, harm).join();
  }
  if (scene === "round" && sent.together === "true") sent.points = sent.workers;
  if (sent.workload && !NAMED.test(sent.workload)) sent.workload = `expr:${sent.workload}`;
  if (scene !== "trend") delete sent.together;
  return Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== ""));
}
