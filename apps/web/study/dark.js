// Recolours figures in dark mode. It uses the page's style sheet, so downloads stay light.
import { INK, MUTED, RULE } from "#web/chart/styles.js";

const DARK = {
  white: "var(--paper)",
  [INK]: "var(--ink)",
  [MUTED]: "var(--muted)",
  [RULE]: "#2b3037",
  // Series colours that would be hard to see, or to tell apart, on a dark background.
  "#000000": "#f2f2f2",
  "#0072b2": "#2f8fe0",
  "#56b4e9": "#9adcf7",
  "#332288": "#9a8cf0",
  "#882255": "#e0527a",
  "#8c510a": "#c79a6b",
};

export function followDarkScheme() {
  const rules = Object.entries(DARK).flatMap(([light, dark]) =>
    ["fill", "stroke"].map((paint) => `svg [${paint}="${light}"] { ${paint}: ${dark}; }`),
  );
  const sheet = d3.select("head").append("style").text(rules.join("\n"));
  sheet.attr("media", "screen and (prefers-color-scheme: dark)");
}
