// How each series looks. A scheme has the same colour and marker in every figure of every page.

/**
 * @typedef {object} Style
 * @property {string} colour
 * @property {string} [marker] An SVG path around the origin.
 * @property {string} [dash] An SVG dash array.
 * @property {number} [weight] The width of its line; 0 for no line.
 * @property {boolean} [hollow]
 * @property {string} [fill] The paint of an area, which has no line.
 */

export const INK = "#1c1f23";
export const MUTED = "#5b626b";
export const RULE = "#e7e9ec";

const MARKERS = {
  circle: "M-3.6,0a3.6,3.6 0 1 0 7.2,0a3.6,3.6 0 1 0 -7.2,0Z",
  square: "M-3.1,-3.1h6.2v6.2h-6.2Z",
  diamond: "M0,-4.4L4.1,0L0,4.4L-4.1,0Z",
  up: "M0,-4L4.1,3.4H-4.1Z",
  down: "M0,4L4.1,-3.4H-4.1Z",
  left: "M-4,0L3.4,4.1V-4.1Z",
  right: "M4,0L-3.4,4.1V-4.1Z",
  plus: "M-4,-1.3h2.7v-2.7h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7Z",
  star: "M0,-4.7L1.3,-1.6L4.6,-1.3L2.1,0.9L2.9,4.2L0,2.4L-2.9,4.2L-2.1,0.9L-4.6,-1.3L-1.3,-1.6Z",
  cross: "M-3.7,-2L-2,-3.7L0,-1.7L2,-3.7L3.7,-2L1.7,0L3.7,2L2,3.7L0,1.7L-2,3.7L-3.7,2L-1.7,0Z",
  hourglass: "M-3.5,-3.5H3.5L1,0L3.5,3.5H-3.5L-1,0Z",
};

/** The Okabe-Ito palette. Tol's wine red and indigo replace its yellow, which is hard to see. */
const SCHEMES = new Map([
  ["uncoded", { colour: "#7a7a7a", marker: MARKERS.down }],
  ["replicate", { colour: "#e69f00", marker: MARKERS.square }],
  ["hedge", { colour: "#009e73", marker: MARKERS.up }],
  ["bacc", { colour: "#cc79a7", marker: MARKERS.diamond }],
  ["letcc", { colour: "#0072b2", marker: MARKERS.circle }],
  ["kriging", { colour: "#d55e00", marker: MARKERS.star }],
  ["spline", { colour: "#56b4e9", marker: MARKERS.left }],
  ["lagrange", { colour: "#882255", marker: MARKERS.right }],
  ["mds", { colour: "#332288", marker: MARKERS.cross }],
  ["auto", { colour: "#000000", marker: MARKERS.plus }],
]);
const OTHER_SCHEME = { colour: "#999933", marker: MARKERS.hourglass };

/**
 * Colours for series that are not schemes: the same palette, most legible first, extended with more
 * of Tol's colours.
 */
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#882255",
  "#7a7a7a",
  "#332288",
  "#999933",
  "#000000",
  "#8c510a",
];

const DASHES = [undefined, "7 3", "2 2", "8 2 2 2", "4 4", "12 3", "8 2 2 2 2 2"];

/** The look of a marker that is hollow, whatever its series. @type {Style} */
export const HOLLOW = { colour: MUTED, marker: MARKERS.circle, hollow: true, weight: 0 };

/**
 * A scheme's first series gets the scheme's standard style. Its other series keep the colour, but
 * each gets the next dash pattern and an unused marker, as long as one is left.
 * @param {{series: string, scheme: string}[]} members
 * @returns {Map<string, Style>} By series, in order of appearance.
 */
export function seriesStyles(members) {
  const looks = new Map(members.map((m) => [m.series, SCHEMES.get(m.scheme) ?? OTHER_SCHEME]));
  const taken = [...looks.values()].map((look) => look.marker);
  const markers = Object.values(MARKERS);
  const free = markers.filter((marker) => !taken.includes(marker));

  const variants = new Map();
  const styles = new Map();
  for (const [series, look] of looks) {
    const variant = variants.get(look) ?? 0;
    variants.set(look, variant + 1);
    const shifted = markers[(markers.indexOf(look.marker) + variant) % markers.length];
    const marker = variant > 0 ? (free.shift() ?? shifted) : look.marker;
    styles.set(series, { colour: look.colour, marker, dash: DASHES[variant % DASHES.length] });
  }
  return styles;
}

/**
 * A scheme's name gets that scheme's style. Other names get the remaining colours and markers, in
 * order.
 * @param {string[]} names
 * @returns {Map<string, Style>}
 */
export function namedStyles(names) {
  const schemes = [...SCHEMES].filter(([name]) => names.includes(name));
  const colours = COLOURS.filter((colour) => schemes.every(([, look]) => look.colour !== colour));
  const markers = Object.values(MARKERS).filter((marker) =>
    schemes.every(([, look]) => look.marker !== marker),
  );
  const styles = new Map(schemes);
  for (const [index, name] of [...new Set(names)].filter((name) => !SCHEMES.has(name)).entries()) {
    styles.set(name, {
      colour: colours[index % colours.length],
      marker: markers[index % markers.length],
    });
  }
  return styles;
}
