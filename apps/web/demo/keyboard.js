// Shortcuts, and the list that explains them.

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys As `KeyboardEvent.key`, with letters in lower case.
 * @property {string} name
 * @property {string} meaning
 * @property {(index: number, shift: boolean) => void} act Gets the pressed key's index in `keys`.
 */

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  const focused = /** @type {Element} */ (target);
  if (focused.closest("dialog")) return true;
  if (key === "Escape") return false;
  if (focused.matches("input[type=text]")) return true;
  if (focused.matches("select, button") && key === " ") return true;
  return focused.matches("select, input") && /^(Arrow|Page|Home|End)/.test(key);
}

/** @param {Shortcut[]} shortcuts */
export function listenForKeys(shortcuts) {
  const list = d3.select("#keys dl");
  for (const { name, meaning } of shortcuts) {
    list.append("dt").text(name);
    list.append("dd").text(meaning);
  }
  document.addEventListener("keydown", (event) => {
    // Many keyboards make brackets with AltGr, which also reads as Ctrl and Alt.
    const chord = (event.ctrlKey || event.altKey) && !"[]".includes(event.key);
    if (chord || event.metaKey || isTaken(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.act(shortcut.keys.indexOf(key), event.shiftKey);
  });
}
