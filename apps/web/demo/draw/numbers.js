// Draws a round on numbers: the encoder's curve, the replies and the answers.
import { around, chart } from "#web/demo/draw/chart.js";
import { CROSS, DOT, heading, legend } from "#web/demo/draw/pen.js";
import { CROWD, fateAt } from "#web/demo/draw/timeline.js";
import { colours } from "#web/demo/theme.js";

/**
 * @import { Box } from "#web/chart/axes.js"
 * @import { Group } from "#web/chart/text.js"
 * @import { Look } from "#web/demo/draw/pen.js"
 * @import { Curve, Frame, Round, Scheme } from "#web/demo/protocol.js"
 */

const ANSWER = "M0,-5L5,0L0,5L-5,0Z";

const ring = () => ({ colour: colours.ink, marker: DOT, hollow: true, size: 1.9 });
const dotSize = (/** @type {Scheme} */ { tasks }) => (tasks.length > CROWD ? 0.55 : 0.95);

/** @param {Box} box */
const plotArea = ({ left, right, top, bottom }) => ({
  left: left + 42,
  right,
  top: top + 46,
  bottom: bottom - 24,
});

/**
 * @param {Group} parent
 * @param {Box} box
 * @param {Round} round
 * @param {Scheme & {curve: Curve}} scheme
 * @param {string} colour
 */
export function drawEncoder(parent, box, round, scheme, colour) {
  const { z, encoder, alpha, beta } = scheme.curve;
  const looks = {
    input: ring(),
    "curve u": { colour, weight: 2 },
    "a worker's task": { colour, marker: DOT, size: dotSize(scheme) },
  };
  heading(parent, "Encode: a curve through the inputs", [box.left, box.top + 10]);
  legend(parent, Object.entries(looks), [box.left, box.top + 31], box.right);
  const { series } = chart(
    parent,
    plotArea(box),
    { ...around(z, 0.02), title: "z" },
    around([...encoder, ...round.inputs]),
  );
  series(looks["curve u"])(z, encoder);
  series(looks["a worker's task"])(beta, scheme.task_inputs);
  series(looks.input)(alpha, round.inputs);
}

/**
 * A curve code is drawn along its parameter z, and any other scheme along the input x.
 * @param {Group} parent
 * @param {Box} box
 * @param {Round} round
 * @param {Scheme} scheme
 * @param {string} colour
 * @returns {(frame: Frame | undefined, time: number) => void}
 */
export function drawDecoder(parent, box, round, scheme, colour) {
  const { curve } = scheme;
  const [along, exact] = curve ? [curve.z, curve.composed] : [round.graph.x, round.graph.y];
  const inputs = curve?.alpha ?? round.inputs;
  const places = curve?.beta ?? scheme.task_inputs;
  const loss = scheme.tasks.length > CROWD ? colours.ink : colours.bad;
  const looks = {
    exact: { colour: colours.faint, weight: 2, dash: "5 3" },
    decoder: { colour, weight: 2.5 },
    reply: { colour, marker: DOT, size: dotSize(scheme) },
    missing: { colour: loss, marker: CROSS, hollow: true, size: dotSize(scheme) },
    truth: ring(),
    answer: { colour: colours.ink, marker: ANSWER },
  };
  /** @type {[string, Look][]} */
  const keys = [
    [curve ? "f∘u" : "f", looks.exact],
    ["reply", looks.reply],
    ["none", looks.missing],
    ["truth", looks.truth],
    ["answer", looks.answer],
  ];
  if (curve) keys.splice(2, 0, ["decoder", looks.decoder]);
  const title = curve ? "Decode: a curve through the replies" : "Answers";
  heading(parent, round.schemes.length > 1 ? `Answers of ${scheme.name}` : title, [
    box.left,
    box.top + 10,
  ]);
  legend(parent, keys, [box.left, box.top + 31], box.right);

  const across = { ...around(along, 0.02), title: curve ? "z" : "x" };
  const { series } = chart(parent, plotArea(box), across, around([...exact, ...round.truth], 0.15));
  series(looks.exact)(along, exact);
  const [decoder, gaps, replies] = [looks.decoder, looks.missing, looks.reply].map((look) =>
    series(look),
  );
  series(looks.truth)(inputs, round.truth);
  const answers = series(looks.answer);

  return (frame, time) => {
    /** @type {(fates: string[]) => [number[], (number | null)[]]} */
    const tasksThatAre = (fates) => {
      const tasks = scheme.tasks.filter((task) =>
        fates.includes(fateAt(task, time, scheme.stop_ms)),
      );
      return [
        tasks.map(({ task }) => places[task]),
        tasks.map(({ task }) => scheme.task_outputs[task]),
      ];
    };
    replies(...tasksThatAre(["replied"]));
    gaps(...tasksThatAre(["late", "lost"]));
    decoder(along, frame?.curve ?? []);
    answers(inputs, frame?.outputs ?? []);
  };
}
