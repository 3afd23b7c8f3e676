// What the user has chosen, and its form in the URL's hash.
import { LESSONS } from "#web/demo/lessons.js";

/**
 * @import { Settings } from "#web/demo/protocol.js"
 * @typedef {{lesson: number, scene: string, speed: number, settings: Settings}} State
 * @typedef {"killed" | "slowed"} Harm
 */

export const SPEEDS = [0.25, 0.5, 1, 2, 4];
/** A function that is given by its name, or with its kind. Any other is a formula. */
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
 * Whatever the hash leaves out is as its lesson starts. The server judges the settings.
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
 * Harms the workers, or heals them if all are so harmed already.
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
 * The settings that the state's scene takes. Harm to workers beyond N waits for N to grow again.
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
