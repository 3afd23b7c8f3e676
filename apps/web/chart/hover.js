// A tooltip with the values of the mark that is nearest to the pointer.

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 * @typedef {{title: string, lines: string[]}} Tip
 * @typedef {Box & {colour: string, tip: () => Tip}} Target
 */

const REACH = 24;
const MOST_TIPS = 4;

const tooltip = d3.select("body").append("div").attr("role", "tooltip").property("hidden", true);

/**
 * The nearest target, and any others that are about equally near, such as those hidden under it.
 * @param {Target[]} targets
 * @param {[number, number]} pointer
 */
function nearest(targets, [x, y]) {
  const distances = targets.map(({ left, right, top, bottom }) =>
    Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom)),
  );
  const least = Math.min(d3.min(distances) ?? 0, REACH);
  return targets.filter((_, index) => distances[index] <= least + 0.3);
}

/**
 * @param {Target[]} targets
 * @param {MouseEvent} event
 */
function show(targets, { clientX, clientY }) {
  tooltip.text("").property("hidden", targets.length === 0);
  for (const { colour, tip } of targets.slice(0, MOST_TIPS)) {
    const { title, lines } = tip();
    const entry = tooltip.append("div").style("border-color", colour);
    entry.append("strong").text(title);
    for (const line of lines) entry.append("div").text(line);
  }
  if (targets.length > MOST_TIPS)
    tooltip.append("p").text(`and ${targets.length - MOST_TIPS} more`);

  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (tooltip.node());
  const fitsRight = clientX + offsetWidth + 32 < window.innerWidth;
  const left = fitsRight ? clientX + 14 : clientX - 14 - offsetWidth;
  const top = Math.min(clientY + 14, window.innerHeight - offsetHeight - 8);
  tooltip.style("left", `${Math.max(left, 0)}px`).style("top", `${Math.max(top, 0)}px`);
}

/**
 * @param {Group} group
 * @param {Target[]} targets In the group's coordinates.
 */
export function showOnHover(group, targets) {
  const node = /** @type {SVGGElement} */ (group.node());
  node.addEventListener("pointermove", (event) => {
    show(nearest(targets, d3.clientPoint(node, event)), event);
  });
  node.addEventListener("pointerleave", (event) => show([], event));
}
