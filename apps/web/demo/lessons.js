// The lessons. Each seed is chosen so that the effect described in `notice` does occur.

/**
 * @typedef {object} Lesson
 * @property {string} question
 * @property {string} attempt
 * @property {string} notice
 * @property {string[]} scenes The lesson opens with the first scene.
 * @property {string[]} controls The settings shown beside the lesson's text.
 * @property {import("#web/demo/protocol.js").Settings} settings
 */

const ROUND = {
  workload: "xsinx",
  schemes: "letcc",
  points: "8",
  workers: "24",
  delay: "shifted-exp:2ms,6ms",
  deadline: "20ms",
  drop: "0",
  burst: "0",
  noise: "0",
  lambda_enc: "0",
  lambda_dec: "0",
  order: "given",
  seed: "1",
  killed: "",
  slowed: "",
};

/** @type {Lesson[]} */
export const LESSONS = [
  {
    question: "Why is waiting for everyone slow?",
    attempt: "Each worker has one input. Watch the round, then view many rounds as N grows.",
    notice:
      "Most replies come early, but the round lasts as long as its slowest worker. The more workers, the slower that one.",
    scenes: ["round", "trend"],
    controls: ["workers", "delay"],
    settings: {
      ...ROUND,
      schemes: "uncoded",
      workers: "20",
      together: "true",
      delay: "pareto:5ms,1.5",
      deadline: "100ms",
    },
  },
  {
    question: "What does encoding do?",
    attempt:
      "Click a worker to kill it. Then change f to LeNet-5, and look at what the workers get.",
    notice:
      "Workers get points on a curve through the inputs. No reply is essential: its neighbours fill the gap.",
    scenes: ["round"],
    controls: ["workload", "points", "workers"],
    settings: { ...ROUND, points: "5", delay: "uniform:2ms,18ms" },
  },
  {
    question: "What is one more reply worth?",
    attempt: "Step through the replies. Then drag the deadline to the left and to the right.",
    notice:
      "There is an answer from the first reply on. Not every reply helps, but the error falls, and its estimate follows without knowing the truth.",
    scenes: ["round"],
    controls: ["schemes", "workers", "noise"],
    settings: { ...ROUND, points: "5", workers: "48", deadline: "9ms", seed: "4" },
  },
  {
    question: "Can the error vanish if a fixed share is lost?",
    attempt:
      "A fifth of the replies never come. Raise that share, and follow each line as N grows.",
    notice:
      "The longest gap grows only as log\u00a0N while the workers crowd together, so the error still falls: faster for LeTCC.",
    scenes: ["trend", "round"],
    controls: ["schemes", "drop", "workers"],
    settings: {
      ...ROUND,
      schemes: "bacc,letcc",
      workers: "64",
      drop: "0.2",
      delay: "uniform:2ms,18ms",
    },
  },
  {
    question: "Why do bursts hurt, and scattered losses not?",
    attempt:
      "Eight scattered workers are dead. Heal them, then drag across eight neighbours in the middle.",
    notice:
      "The same number of replies gives a far larger error. The decoder bridges a short gap, but must guess across a long one.",
    scenes: ["round"],
    controls: ["drop", "burst"],
    settings: {
      ...ROUND,
      points: "5",
      workers: "48",
      delay: "uniform:2ms,18ms",
      killed: "2,8,14,20,26,32,38,44",
    },
  },
  {
    question: "When does plain replication win?",
    attempt:
      "Compare the two. Then take x\u00a0sin\u00a0x on a short path, and lose half the replies.",
    notice:
      "A network is rough between images, so copies beat blends. On a smooth f the code can win, once an input loses every copy.",
    scenes: ["round"],
    controls: ["workload", "drop", "order"],
    settings: {
      ...ROUND,
      workload: "lenet5",
      schemes: "replicate,letcc",
      points: "10",
      workers: "24",
      drop: "0.3",
      seed: "11",
      delay: "uniform:2ms,18ms",
    },
  },
  {
    question: "Can computing more save communication?",
    attempt: "Lower m to 1, or click a cell of the table. Then kill one worker, and then two.",
    notice:
      "Each worker computes d = s + m subsets, so that its reply is 1/m as long and the slowest s are not needed.",
    scenes: ["gradient"],
    controls: ["tolerate", "split", "comm"],
    settings: {
      workers: "8",
      tolerate: "1",
      split: "3",
      compute: "shifted-exp:1.6ms,1.25ms",
      comm: "shifted-exp:6ms,10ms",
      deadline: "100ms",
      seed: "1",
      killed: "",
      slowed: "",
    },
  },
  {
    question: "Why do more workers stop helping?",
    attempt: "Go from 8 workers to 16, and on to 120. Then raise the parallel share.",
    notice:
      "Computing shrinks with N, but the link still feeds one worker at a time. That serial share caps the speed-up.",
    scenes: ["speedup"],
    controls: ["workers", "parallel", "delay"],
    settings: { workers: "8", parallel: "0.95", delay: "const:1ms", seed: "1" },
  },
];
