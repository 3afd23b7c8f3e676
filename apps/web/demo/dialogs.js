// The dialogs: the list of keyboard shortcuts, and the commands that reproduce a round.

/** @param {string} id */
const open = (id) => /** @type {HTMLDialogElement} */ (document.getElementById(id)).showModal();

/** @param {string} word */
const quoted = (word) => (/^[\w.,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const showKeys = () => open("keys");

/** @param {import("#web/demo/protocol.js").Round} round */
export function showCommands({ schemes }) {
  const body = d3.select("#commands div").text("");
  for (const { command } of schemes) {
    if (command) body.append("pre").text(`laggard run ${command.map(quoted).join(" ")}`);
  }
  if (schemes.some(({ command }) => !command)) {
    body
      .append("p")
      .text("No flag kills or slows a chosen worker. Heal them all to get a command.");
  }
  open("commands");
}
