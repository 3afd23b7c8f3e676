// Made-up results with every type of figure, at the sizes that the commands produce.
import d3 from "d3";

const wobble = (seed) => (Math.sin(12.9898 * seed + 1) * 43758.5453) % 1;
const axis = (label, logarithmic = false) => ({ label, logarithmic });
const series = (name, style, xs, pointAt) => ({
  name,
  style,
  points: xs.map((x, index) => ({ x, ...pointAt(x, index) })),
});

export const plot = (x, y, series, rest = {}) => ({
  type: "plot",
  x,
  y,
  series,
  rules: [],
  callouts: [],
  ...rest,
});

export function resultsOf(figures, rest = {}) {
  const sections = Object.entries(figures).map(([title, contents]) => ({
    title,
    text: "Every scheme meets the same stragglers.",
    figures: Object.entries(contents).map(([title, content]) => ({
      title,
      caption: "Means of 20 runs on the virtual clock. Lower is better.",
      content,
    })),
  }));
  const study = {
    title: "Gradient coding",
    description: "Logistic regression on 20 workers, with shifted exponential delays.",
    findings: [
      "Coding reaches the goal in 41% less time than waiting for all.",
      "d = 4, m = 3 is best.",
    ],
    warnings: ["Two runs did not reach the goal."],
    sections,
    ...rest,
  };
  const host = { system: "Linux", cpu: "Example", cores: 2 };
  return { schema: 1, version: "1.0.0", kind: "example", host, study };
}

const RUNS = [
  "uncoded",
  "ignore stragglers, and rescale the sum of the gradients that arrived before the deadline",
  ...d3.range(10).map((i) => `coded, d = ${i + 2}, m = ${1 + (i % 3)}`),
];
const training = (label, curve, rest) =>
  plot(
    axis("Time (s)"),
    axis(label),
    RUNS.map((name, run) =>
      series(
        name,
        "line",
        d3.range(200).map((i) => i * (0.6 - 0.03 * run)),
        (_, i) => ({ y: curve(Math.exp(-i / 45)) }),
      ),
    ),
    rest,
  );

function heatMap(n) {
  const cells = d3.range(1, n + 1).flatMap((x) =>
    d3.range(1, x + 1).map((y) => ({
      x,
      y,
      value: (12.8 * x) / n + 6 / y + (4 + 9 / y) * Math.log((n + 1) / (x - y + 1)),
      note: `tolerates ${x - y} stragglers`,
    })),
  );
  return { type: "heat_map", x_label: "d", y_label: "m", value_label: "Iteration time (s)", cells };
}

const SIZES = [4, 8, 16, 32, 64, 128, 256];
export const ERRORS = plot(
  axis("Workers n", true),
  axis("Relative error", true),
  [
    series("Vandermonde", "marked_line", SIZES, (_, i) => ({ y: 10 ** (-16 + (26 * i * i) / 36) })),
    series("random", "marked_line", SIZES, (n) => ({
      y: 1e-16 * n ** 3,
      low: 1e-17 * n ** 3,
      high: 1e-15 * n ** 3,
    })),
    series("fractional", "marked_line", SIZES, (n, i) => ({ y: i < 2 ? [0, null][i] : 1e-17 * n })),
  ],
  { rules: [{ label: "single precision", at: 1e-7, vertical: false }] },
);

const speedUp = (n, serial) => n / (1 + serial * (n - 1) + 2e-4 * n * (n - 1));
const SPEED_UP = plot(
  axis("Workers"),
  axis("Speed-up"),
  [
    ["uncoded", 0.08],
    ["coded", 0.02],
  ].flatMap(([name, serial]) => [
    series(name, "marks", [1, 2, 4, 8, 16, 32, 48, 64], (n) => {
      const y = speedUp(n, serial) * (1 + 0.04 * wobble(n));
      return { y, low: 0.93 * y, high: 1.07 * y };
    }),
    series(name, "dashed", d3.range(1, 65), (n) => ({ y: speedUp(n, serial) })),
  ]),
);

const plans = ["replicate", "hedge", "coded"].map((name, s) =>
  series(
    name,
    "marks",
    d3.range(100).map((i) => 1 + i / 12 + s / 30),
    (x, i) => ({
      y: 20 + (200 - 50 * s) / x + 60 * Math.abs(wobble(i + 100 * s)),
      note: `plan ${i}`,
    }),
  ),
);
export const FRONTIER = plot(axis("Cost (worker seconds)"), axis("p99 latency (ms)"), plans, {
  rules: [
    { label: "goal: 60 ms", at: 60, vertical: false },
    { label: "budget", at: 11, vertical: true },
  ],
  callouts: [
    { ...plans[2].points[30], label: "cheapest within the goal" },
    { ...plans[2].points[33], label: "fastest" },
  ],
});

const PARTS = ["encode", "send", "queue", "compute", "straggle", "reply", "decode"];
export const STACKS = {
  type: "stacks",
  value_label: "Time (ms)",
  parts: PARTS,
  bars: RUNS.slice(0, 5).map((name, bar) => ({
    name,
    values: PARTS.map((_, part) => 1 + 20 * Math.abs(wobble(7 * bar + part))),
  })),
};

export function lanes(count) {
  const spans = d3.range(count).flatMap((lane) => {
    const ends = d3.range(7).map((step) => step * (12 + 6 * wobble(lane)));
    return d3
      .pairs(ends)
      .map(([from, to], step) => ({ lane, from, to, kind: ["compute", "send", "idle"][step % 3] }));
  });
  return {
    type: "lanes",
    time_label: "Time (ms)",
    end: 100,
    lanes: d3.range(count).map((lane) => `worker ${lane}`),
    spans,
  };
}

export const HEAT_MAPS = [heatMap(8), heatMap(256), heatMap(20)];

export const EXAMPLE = resultsOf({
  Training: {
    Loss: training("Loss", (left) => 0.2 + 0.5 * left),
    AUC: training("AUC", (left) => 0.9 - 0.4 * left, {
      rules: [{ label: "goal", at: 0.88, vertical: false }],
    }),
  },
  "Choice of code": { "n = 8": HEAT_MAPS[0], "n = 256": HEAT_MAPS[1], "n = 20": HEAT_MAPS[2] },
  Scaling: { "Decoding error": ERRORS, "Speed-up": SPEED_UP, Frontier: FRONTIER },
  Time: { Breakdown: STACKS, "8 workers": lanes(8), "100 workers": lanes(100) },
  Summary: {
    Runs: {
      type: "table",
      header: ["Scheme", "Time to goal", "Change", "Verdict"],
      rows: [
        ["uncoded", "81.2 s", "–", "baseline"],
        ["coded, d = 4, m = 3", "47.9 s", "−41%", "best"],
        ["hedge", "–"],
      ],
    },
    "To run it again": { type: "listing", text: "laggard report results" },
  },
});
