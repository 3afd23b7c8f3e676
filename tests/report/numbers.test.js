import assert from "node:assert/strict";
import { it } from "node:test";

import d3 from "d3";

import { formatNumber } from "#web/chart/numbers.js";
import { labelled } from "#web/chart/ticks.js";

import { parseShown } from "./read_plot.js";

globalThis.d3 = d3;

it("writes numbers and ticks that read back, at every exponent", () => {
  for (let exponent = -307; exponent < 308; exponent++) {
    for (const mantissa of [1, 2.5, -5.43, 9.9999]) {
      const value = Number(`${mantissa}e${exponent}`);
      const [tick] = labelled([value]);
      const power = `${tick.text.replace(/×?10$/, "") || 1}e${tick.exponent}`;
      for (const text of [formatNumber(value), tick.exponent ? power : tick.text]) {
        assert.ok(Math.abs(parseShown(text) / value - 1) < 0.005, `${text} for ${value}`);
      }
    }
  }
  assert.equal(formatNumber(5.43e-20), "5.43e−20");
  assert.equal(formatNumber(1e10), "1e10");
});
