// Starts `laggard demo`, and uses its page as a person does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { program } from "../report/sweep.js";

export async function startDemo(port = 0) {
  const server = spawn(program, ["demo", "--port", `${port}`, "--no-open"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  const url = `${line}`.match(/http:\S+/)?.[0];
  if (!url) throw new Error(`laggard demo gave no URL, but ${line}`);
  return {
    url,
    async stop() {
      server.kill();
      await exited;
    },
  };
}

/** Runs in the page. Whatever spills out of its place, or is written over other text. */
function findFaults() {
  const faults = [];
  for (const part of document.querySelectorAll("html, header, aside, footer")) {
    const spills =
      part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1;
    if (spills) faults.push(`${part.localName} overflows`);
  }
  const stage = document.querySelector("#stage").getBoundingClientRect();
  const texts = [...document.querySelectorAll("#stage text")]
    .filter((text) => text.textContent && !text.closest(".unsaved"))
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  for (const [index, [text, a]] of texts.entries()) {
    const outside =
      a.left < stage.left - 1 ||
      a.right > stage.right + 1 ||
      a.top < stage.top - 1 ||
      a.bottom > stage.bottom + 1;
    if (outside) faults.push(`"${text}" leaves the stage`);
    for (const [other, b] of texts.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > a.height / 4) faults.push(`"${text}" overlaps "${other}"`);
    }
  }
  return faults;
}

export class Tab {
  /** Whatever the page logs, throws, or asks of the network. */
  complaints = [];

  /** With reduced motion, the page shows the end of each round at once. */
  static async open(browser, address, options = {}) {
    const tab = new Tab();
    const viewport = { width: 1280, height: 720 };
    const page = (tab.page = await browser.newPage({
      viewport,
      reducedMotion: "reduce",
      ...options,
    }));
    page.on("console", (message) => tab.complaints.push(message.text()));
    page.on("pageerror", (error) => tab.complaints.push(error.message));
    page.on("request", (request) => {
      const foreign = request.url().startsWith("http") && request.url() !== address.split("#")[0];
      if (foreign) tab.complaints.push(`asked for ${request.url()}`);
    });
    await page.goto(address);
    await tab.answered();
    return tab;
  }

  async answered() {
    await this.page.waitForSelector("#stage[aria-busy=false]");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.answered();
  }

  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.answered();
  }

  async type(name, text) {
    await this.page.getByRole("textbox", { name }).fill(text);
    await this.press("Enter", "Escape");
  }

  async choose(name, label) {
    await this.page.getByRole("combobox", { name }).selectOption({ label });
    await this.answered();
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 5 });
    await this.page.mouse.up();
    await this.answered();
  }

  /** Drags across the lanes of some workers, or clicks one. */
  async sweep(first, last, workers) {
    const { x, y, height } = await this.page.locator(".lanes").first().boundingBox();
    const lane = (worker) => [x + 5, y + ((worker + 0.5) * height) / workers];
    await this.drag(lane(first), lane(last));
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  /** The numbers in an element's text. */
  async numbers(selector) {
    const text = (await this.text(selector)).replaceAll("−", "-").replace(/,(?=\d)/g, "");
    return (text.match(/\d[\d.]*(e-?\d+)?/g) ?? []).map(parseFloat);
  }

  async error(scheme = "letcc") {
    return (await this.numbers(`[data-scheme=${scheme}] .error`))[0];
  }

  faults() {
    return this.page.evaluate(findFaults);
  }
}
