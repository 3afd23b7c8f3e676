// The light and dark themes. Drawings use literal colour values, so a saved SVG needs no style
// sheet.
import { namedStyles } from "#web/chart/styles.js";

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => root.dataset.theme === "dark";

/** The style sheet's colours, in the present theme. */
export const colours = {
  ground: "",
  panel: "",
  ink: "",
  muted: "",
  faint: "",
  rule: "",
  accent: "",
  good: "",
  bad: "",
  warn: "",
};

/** @param {boolean} dark */
function apply(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  const sheet = getComputedStyle(root);
  for (const name of /** @type {(keyof colours)[]} */ (Object.keys(colours))) {
    colours[name] = sheet.getPropertyValue(`--${name}`).trim();
  }
}

/**
 * Follows the system's theme.
 * @param {() => void} onChange
 * @returns {() => void} Switches to the other theme.
 */
export function followTheme(onChange) {
  const change = (/** @type {boolean} */ dark) => {
    apply(dark);
    onChange();
  };
  apply(prefersDark.matches);
  prefersDark.addEventListener("change", () => change(prefersDark.matches));
  return () => change(!isDark());
}

/**
 * Each scheme's hue and marker as in the reports, light or dark enough to read as text.
 * @param {string[]} names
 * @returns {{colour: string, marker: string}[]}
 */
export function looksOf(names) {
  const styles = namedStyles(names);
  return names.map((name) => {
    const { colour = colours.ink, marker = "" } = styles.get(name) ?? {};
    const shade = d3.hcl(colour);
    shade.l = isDark() ? Math.max(shade.l, 68) : Math.min(shade.l, 54);
    return { colour: shade.hex(), marker };
  });
}
