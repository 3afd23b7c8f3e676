// The parts of the stage that respond to the pointer and keyboard: workers and the deadline.
import { drawBox } from "#web/chart/axes.js";
import { textWidth } from "#web/chart/text.js";
import { TYPE, formatTime, stroke, write } from "#web/demo/draw/pen.js";
import { stage } from "#web/demo/stage.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 *
 * @typedef {object} Layout
 * @property {Box[]} lanes Each has a row for every worker.
 * @property {Box[]} crossed The boxes that the deadline's line crosses.
 * @property {number} workers
 * @property {number} horizon
 * @property {number} deadline
 */

/** The worker numbers left of the lanes can be clicked too. */
const MARGIN = 44;
/** The approximate number of key presses that move the deadline across the time axis. */
const STEPS = 40;
/** A deadline that is dragged past the end of the axis lengthens it, by up to this factor. */
const FURTHEST = 1.5;

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.max(low, Math.min(value, high));

export class Handles {
  /** @type {Layout | undefined} */
  #layout;
  /** The first and last worker selected. @type {{anchor: number, head: number} | undefined} */
  #selection;
  /** The lanes in which the user is dragging to select workers. @type {Box | undefined} */
  #sweeping;
  /** The end of the time axis, fixed during a deadline drag. @type {number | undefined} */
  heldHorizon;

  #targets = stage.append("g").attr("class", "unsaved");
  #line = stage.append("g").attr("class", "deadline");
  #highlight = stage.append("g").attr("class", "unsaved").attr("pointer-events", "none");
  #listener;

  /**
   * @param {object} listener
   * @param {() => void} listener.onPick The selected workers were clicked or dragged across.
   * @param {(deadline: number) => void} listener.onDeadline
   * @param {() => void} listener.onRelease The deadline was let go.
   */
  constructor(listener) {
    this.#listener = listener;
    const svg = /** @type {SVGSVGElement} */ (stage.node());
    svg.addEventListener("pointerdown", (event) => this.#press(svg, event));
    svg.addEventListener("pointermove", (event) => this.#move(d3.clientPoint(svg, event)));
    svg.addEventListener("pointerup", () => this.#release(true));
    svg.addEventListener("pointercancel", () => this.#release(false));
    svg.addEventListener("pointerleave", () => this.deselect());
  }

  get selected() {
    if (!this.#selection || !this.#layout) return [];
    const { anchor, head } = this.#selection;
    return d3.range(
      Math.min(anchor, head),
      Math.min(Math.max(anchor, head) + 1, this.#layout.workers),
    );
  }

  /** @param {Layout | undefined} layout */
  attach(layout) {
    const dragged = this.heldHorizon && this.#layout;
    this.#layout = layout && dragged ? { ...layout, deadline: dragged.deadline } : layout;
    this.#targets.text("");
    for (const box of layout?.lanes ?? []) {
      drawBox(this.#targets, box, "transparent").attr("class", "lanes");
    }
    this.#drawSelection();
    this.#drawDeadline();
  }

  deselect() {
    this.#selection = undefined;
    this.#drawSelection();
  }

  /**
   * @param {number} by
   * @param {boolean} extend
   */
  moveSelection(by, extend) {
    if (!this.#layout) return;
    const head = this.#selection
      ? within(this.#selection.head + by, 0, this.#layout.workers - 1)
      : 0;
    this.#select(head, extend);
  }

  /** @param {number} steps */
  nudgeDeadline(steps) {
    if (!this.#layout) return;
    const { deadline, horizon } = this.#layout;
    const step = d3.tickStep(0, Math.max(horizon, deadline), STEPS);
    this.#setDeadline(this.#layout, Math.max(Math.round(deadline / step) + steps, 1) * step);
  }

  /**
   * @param {number} head
   * @param {boolean} extend
   */
  #select(head, extend) {
    this.#selection = { anchor: extend ? (this.#selection?.anchor ?? head) : head, head };
    this.#drawSelection();
  }

  /**
   * @param {Layout} layout
   * @param {number} time
   */
  #setDeadline(layout, time) {
    const deadline = Number(time.toPrecision(3));
    if (deadline === layout.deadline) return;
    this.#layout = { ...layout, deadline };
    this.#drawDeadline();
    this.#listener.onDeadline(deadline);
  }

  /** @param {number[]} point */
  #lanesAt([x, y]) {
    return this.#layout?.lanes.find(
      ({ left, right, top, bottom }) => x >= left - MARGIN && x <= right && y >= top && y <= bottom,
    );
  }

  /**
   * @param {SVGSVGElement} svg
   * @param {PointerEvent} event
   */
  #press(svg, event) {
    if (event.button !== 0) return;
    if (/** @type {Element} */ (event.target).closest(".deadline")) {
      this.heldHorizon = this.#layout?.horizon;
    } else {
      const point = d3.clientPoint(svg, event);
      this.#move(point);
      this.#sweeping = this.#lanesAt(point);
    }
    if (this.heldHorizon || this.#sweeping) svg.setPointerCapture(event.pointerId);
  }

  /** @param {number[]} point */
  #move([x, y]) {
    if (!this.#layout) return;
    const { lanes, workers } = this.#layout;
    if (this.heldHorizon) {
      const share = within((x - lanes[0].left) / (lanes[0].right - lanes[0].left), 0.01, FURTHEST);
      return this.#setDeadline(this.#layout, share * this.heldHorizon);
    }
    const box = this.#sweeping ?? this.#lanesAt([x, y]);
    if (!box) return this.deselect();
    const worker = Math.floor((workers * (y - box.top)) / (box.bottom - box.top));
    this.#select(within(worker, 0, workers - 1), Boolean(this.#sweeping));
  }

  /** @param {boolean} meant */
  #release(meant) {
    const [swept, dragged] = [this.#sweeping, this.heldHorizon];
    this.#sweeping = this.heldHorizon = undefined;
    if (swept && meant) this.#listener.onPick();
    if (dragged) this.#listener.onRelease();
  }

  #drawSelection() {
    this.#highlight.text("");
    const { selected } = this;
    if (!this.#layout || selected.length === 0) return;
    const { lanes, workers } = this.#layout;
    const [first, last] = [selected[0], selected[selected.length - 1]];
    const name = first === last ? `worker ${first}` : `workers ${first} to ${last}`;
    for (const box of lanes) {
      const pitch = (box.bottom - box.top) / workers;
      const [top, bottom] = [box.top + first * pitch, box.top + (last + 1) * pitch];
      drawBox(this.#highlight, { ...box, top, bottom }, colours.accent)
        .attr("fill-opacity", 0.18)
        .attr("stroke", colours.ink);
      this.#drawTag(
        this.#highlight,
        name,
        box.right - textWidth(name, TYPE) / 2 - 8,
        (top + bottom) / 2,
      );
    }
  }

  #drawDeadline() {
    this.#line.text("");
    if (!this.#layout) return;
    const { crossed, deadline, horizon } = this.#layout;
    const { left, right, top } = crossed[0];
    const x = left + (right - left) * Math.min(deadline / horizon, 1);
    const name = `◂ deadline ${formatTime(deadline)}${deadline > horizon ? ", off the scale" : ""} ▸`;
    const half = textWidth(name, TYPE) / 2 + 8;
    if (deadline <= horizon) {
      const path = crossed.map(({ top, bottom }) => `M${x},${top}V${bottom}`).join("");
      stroke(this.#line, { colour: colours.ink, weight: 2.5, dash: "7 4" }, path);
      stroke(this.#line, { colour: "transparent", weight: 12 }, path).attr("class", "unsaved");
    }
    this.#drawTag(this.#line, name, within(x, left + half, right - half), top - 38).attr(
      "class",
      "grip",
    );
  }

  /**
   * @param {Group} parent
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  #drawTag(parent, text, x, y) {
    const half = textWidth(text, TYPE) / 2 + 8;
    const tag = parent.append("g");
    drawBox(
      tag,
      { left: x - half, right: x + half, top: y - 11, bottom: y + 11 },
      colours.ink,
    ).attr("rx", 11);
    write(tag, text, [x, y], { anchor: "middle", colour: colours.ground });
    return tag;
  }
}
