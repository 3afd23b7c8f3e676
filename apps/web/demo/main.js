// Joins the parts: an edit changes the state, the server answers it, and the player shows that.
import { connect } from "#web/demo/connection.js";
import { showCommands, showKeys } from "#web/demo/dialogs.js";
import { formatTime } from "#web/demo/draw/pen.js";
import { bounded } from "#web/demo/fields.js";
import { Handles } from "#web/demo/handles.js";
import { listenForKeys } from "#web/demo/keyboard.js";
import { LESSONS } from "#web/demo/lessons.js";
import { Player } from "#web/demo/player.js";
import { showSidebar } from "#web/demo/sidebar.js";
import { clearStage, drawScene, saveStage, stage } from "#web/demo/stage.js";
import {
  SPEEDS,
  fromHash,
  harmed,
  settingsToSend,
  startOf,
  toHash,
  toggled,
} from "#web/demo/state.js";
import { followTheme } from "#web/demo/theme.js";

/**
 * @import { Request, Settings } from "#web/demo/protocol.js"
 * @import { Picture } from "#web/demo/stage.js"
 * @import { Harm, State } from "#web/demo/state.js"
 * @typedef {Request & {lesson: number, from: "start" | "end"}} Wish
 */

/** Browsers limit how often the URL may change. */
const URL_DELAY_MS = 120;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

let state = fromHash(location.hash);
/** The last good answer. @type {{answer: any, wish: Wish} | undefined} */
let shown;
/** @type {Picture | undefined} */
let picture;
/** @type {Harm} */
let tool = "killed";
let allSettings = false;
let urlTimer = 0;

const player = new Player(showTime);
const switchTheme = followTheme(() => draw("here"));
const handles = new Handles({
  onPick: () => harm(tool),
  onDeadline: (deadline) => edit({ deadline: `${deadline}ms` }, true),
  onRelease: () => draw("here"),
});
const ask = connect({
  onAnswer: receive,
  onDrop: () => complain("The connection to laggard demo is lost. Trying again."),
});

/** @param {string} sentence */
function complain(sentence) {
  d3.select("#problem").text(sentence);
}

/**
 * @param {any} answer
 * @param {Wish} wish
 * @param {boolean} latest
 */
function receive(answer, wish, latest) {
  if (wish.lesson !== state.lesson || wish.scene !== state.scene) return;
  complain(answer.error ? `Cannot show this: ${answer.error}.` : "");
  if (!answer.error) shown = { answer, wish };
  else if (shown?.wish.lesson !== wish.lesson) shown = undefined;
  draw(answer.error ? "here" : wish.from);
  stage.attr("aria-busy", !latest);
}

/** @param {"start" | "end" | "here"} from */
function draw(from) {
  if (shown) {
    const { settings } = shown.wish;
    const victims = { killed: harmed(settings, "killed"), slowed: harmed(settings, "slowed") };
    picture = drawScene(shown.answer, {
      settings,
      harmed: victims,
      horizon: handles.heldHorizon,
      edit,
    });
  } else {
    picture = undefined;
    clearStage();
  }
  handles.attach(picture?.handles);
  d3.select("#status").text(picture?.summary ?? "");
  d3.select("#transport").property("hidden", !picture?.moments.length);
  d3.select("#harm").property("hidden", !picture?.handles);
  d3.select("#command").property("disabled", shown?.wish.scene !== "round");
  const horizon = picture?.handles?.horizon ?? Infinity;
  player.load(picture?.moments.map((moment) => Math.min(moment, horizon)) ?? [], from);
}

function showTime() {
  // Playing ends with the time axis, and then leaps to a stop that is off the scale.
  const time = player.time < player.end ? player.time : (d3.max(picture?.moments ?? []) ?? 0);
  picture?.show(time);
  d3.select("#play").text(player.playing ? "Pause" : "Play");
  d3.select("#scrub")
    .property("value", player.time / (player.end || 1))
    .attr("aria-valuetext", formatTime(time));
}

function showState() {
  showSidebar(state, allSettings, (key, value, sliding) =>
    key === "scene" ? go({ ...state, scene: value }) : edit({ [key]: value }, sliding),
  );
  d3.selectAll("#lessons button").attr("aria-current", (_, index) => index + 1 === state.lesson);
  d3.select("#speed").property("value", state.speed);
  d3.select("#kill").attr("aria-pressed", tool === "killed");
  d3.select("#slow").attr("aria-pressed", tool === "slowed");
  player.speed = state.speed;
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => history.replaceState(null, "", toHash(state)), URL_DELAY_MS);
}

/**
 * @param {State} next
 * @param {boolean} sliding More changes follow, so show the outcome in place of a replay.
 */
function go(next, sliding = false) {
  if (next.lesson !== state.lesson) player.paused = false;
  state = bounded(next, state);
  showState();
  stage.attr("aria-busy", true);
  const from = sliding || reducedMotion.matches ? "end" : "start";
  ask({ lesson: state.lesson, scene: state.scene, settings: settingsToSend(state), from });
}

/** @param {Settings} changes */
function edit(changes, sliding = false) {
  go({ ...state, settings: { ...state.settings, ...changes } }, sliding);
}

/** @param {number} lesson */
function openLesson(lesson) {
  if (!LESSONS[lesson - 1]) return;
  handles.deselect();
  player.paused = false;
  go(startOf(lesson, state.speed));
}

/** @param {Harm} kind */
function harm(kind) {
  if (handles.selected.length > 0) edit(toggled(state.settings, kind, handles.selected));
}

/** @param {Harm} kind */
function chooseTool(kind) {
  tool = kind;
  showState();
}

/** @param {number | undefined} speed */
function setSpeed(speed) {
  state = { ...state, speed: speed ?? state.speed };
  showState();
}

const actions = {
  play: () => player.toggle(),
  step: () => player.step(),
  replay: () => player.replay(),
  kill: () => chooseTool("killed"),
  slow: () => chooseTool("slowed"),
  heal: () => picture?.handles && edit({ killed: "", slowed: "" }),
  "new-seed": () => edit({ seed: `${(Number(state.settings.seed) || 0) + 1}` }),
  "all-settings"() {
    allSettings = !allSettings;
    showState();
  },
  reset: () => openLesson(state.lesson),
  theme: switchTheme,
  command: () => showCommands(shown?.answer),
  save: () => saveStage(`laggard-lesson-${state.lesson}.svg`),
  help: showKeys,
};
for (const [id, action] of Object.entries(actions)) d3.select(`#${id}`).on("click", action);

d3.select("#lessons")
  .selectAll("button")
  .data(LESSONS)
  .join("button")
  .text((_, index) => index + 1)
  .attr("title", ({ question }) => question)
  .on("click", (_, index) => openLesson(index + 1));

const speedMenu = d3
  .select("#speed")
  .on("change", () => setSpeed(Number(speedMenu.property("value"))));
for (const speed of SPEEDS) speedMenu.append("option").attr("value", speed).text(`${speed}×`);
const scrub = d3
  .select("#scrub")
  .on("input", () => player.seek(scrub.property("value") * player.end));

listenForKeys([
  {
    keys: LESSONS.map((_, index) => `${index + 1}`),
    name: `1 to ${LESSONS.length}`,
    meaning: "open a lesson",
    act: (index) => openLesson(index + 1),
  },
  {
    keys: ["PageUp", "PageDown"],
    name: "Page Up, Page Down",
    meaning: "previous or next lesson",
    act: (next) => openLesson(state.lesson + (next ? 1 : -1)),
  },
  { keys: [" "], name: "Space", meaning: "play or pause", act: actions.play },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    name: "← →",
    meaning: "one reply back or on",
    act: (on) => (on ? player.step() : player.stepBack()),
  },
  {
    keys: ["r", "End"],
    name: "R, End",
    meaning: "replay, or skip to the end",
    act: (skip) => (skip ? player.seek(player.end) : player.replay()),
  },
  {
    keys: ["-", "+", "="],
    name: "− +",
    meaning: "slower or faster",
    act: (faster) => setSpeed(SPEEDS[SPEEDS.indexOf(state.speed) + (faster ? 1 : -1)]),
  },
  {
    keys: ["ArrowUp", "ArrowDown"],
    name: "↑ ↓",
    meaning: "select a worker; with Shift, several",
    act: (down, shift) => handles.moveSelection(down ? 1 : -1, shift),
  },
  {
    keys: ["k", "s"],
    name: "K, S",
    meaning: "kill or slow the selected, or undo that",
    act: (slow) => harm(slow ? "slowed" : "killed"),
  },
  {
    keys: ["Escape"],
    name: "Esc",
    meaning: "leave a control, and select no worker",
    act() {
      handles.deselect();
      stage.node()?.focus();
    },
  },
  { keys: ["h"], name: "H", meaning: "heal all workers", act: actions.heal },
  {
    keys: ["[", "]"],
    name: "[ ]",
    meaning: "an earlier or later deadline",
    act: (later) => handles.nudgeDeadline(later ? 1 : -1),
  },
  { keys: ["n"], name: "N", meaning: "a new seed", act: actions["new-seed"] },
  { keys: ["a"], name: "A", meaning: "all settings", act: actions["all-settings"] },
  { keys: ["t"], name: "T", meaning: "light or dark", act: actions.theme },
  { keys: ["?"], name: "?", meaning: "this list", act: actions.help },
]);
window.addEventListener("hashchange", () => go(fromHash(location.hash)));
go(state);
