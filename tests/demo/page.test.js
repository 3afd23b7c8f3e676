import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, afterEach, before, describe, it } from "node:test";

import { launchChromium, program } from "../report/sweep.js";
import { Tab, startDemo } from "./demo.js";

let demo, browser, tab;

async function open(hash, options) {
  tab = await Tab.open(browser, `${demo.url}#${hash}`, options);
}

async function closeTab() {
  await tab.page.close();
  assert.deepEqual(tab.complaints, []);
}

before(async () => {
  demo = await startDemo();
  browser = await launchChromium();
});
after(async () => {
  await browser?.close();
  await demo?.stop();
});

describe("the demo's lessons", () => {
  afterEach(closeTab);

  it("1: the slowest worker sets the time, and more so among many", async () => {
    await open("lesson=1");
    const [, whole] = await tab.numbers(".progress");
    await tab.press("ArrowLeft", "ArrowLeft");
    const [replies, most] = await tab.numbers(".progress");
    assert.equal(replies, 18);
    assert.ok(whole > 3 * most);
    await tab.choose("View", "many rounds");
    const [alone, , crowd] = await tab.numbers("#status");
    assert.ok(crowd > 5 * alone);
  });

  it("2: a killed worker changes the error but little, and images are blended", async () => {
    await open("lesson=2");
    const healthy = await tab.error();
    await tab.sweep(7, 7, 24);
    assert.equal((await tab.numbers(".progress"))[0], 23);
    assert.notEqual(await tab.error(), healthy);
    assert.ok((await tab.error()) < 0.05);
    await tab.sweep(7, 7, 24);
    assert.equal(await tab.error(), healthy);
    await tab.choose("Function f", "LeNet-5");
    assert.equal(await tab.page.locator("#stage image").count(), 24 + 5);
  });

  it("3: each step is a reply, and a later deadline gives less error", async () => {
    await open("lesson=3");
    const hurried = await tab.error();
    for (const replies of [1, 2, 3]) {
      await tab.click("Step");
      assert.equal((await tab.numbers(".progress"))[0], replies);
    }
    assert.ok((await tab.error()) > 10 * hurried);
    await tab.press("End");
    const { x, y, width, height } = await tab.page.locator(".grip").boundingBox();
    await tab.drag([x + width / 2, y + height / 2], [x + width / 2 + 200, y]);
    assert.ok((await tab.error()) < hurried / 100);
  });

  it("4: the error falls with N, and faster for LeTCC", async () => {
    await open("lesson=4");
    const [baccFew, , baccMany, , letccFew, , letccMany] = await tab.numbers("#status");
    assert.ok(baccMany < baccFew / 100);
    assert.ok(letccMany / letccFew < baccMany / baccFew);
  });

  it("5: a burst costs far more than as many scattered losses", async () => {
    await open("lesson=5");
    const scattered = await tab.error();
    const [replies] = await tab.numbers(".progress");
    await tab.click("Heal all");
    await tab.sweep(20, 27, 48);
    assert.equal((await tab.numbers(".progress"))[0], replies);
    assert.ok((await tab.error()) > 1000 * scattered);
  });

  it("6: copies win on the network, and the code on a smooth function", async () => {
    await open("lesson=6");
    assert.equal(await tab.error("replicate"), 0);
    assert.ok((await tab.numbers("[data-scheme=letcc] .agreement"))[0] < 10);
    await tab.choose("Function f", "x sin x");
    await tab.choose("Order", "short path");
    await tab.type("Share lost p", "0.5");
    assert.ok((await tab.error()) < (await tab.error("replicate")) / 2);
  });

  it("7: shorter replies are faster, and s stragglers can be spared but no more", async () => {
    await open("lesson=7");
    const [uncoded, tandon, chosen] = (await tab.text("#status"))
      .match(/[\d.]+(?= ms)/g)
      .map(Number);
    assert.ok(chosen < tandon && tandon < uncoded);
    const exactRuns = () => tab.page.locator("#stage text", { hasText: "all exact" }).count();
    await tab.sweep(2, 2, 8);
    assert.equal(await exactRuns(), 2);
    await tab.sweep(5, 5, 8);
    assert.equal(await exactRuns(), 0);
    await tab.page.locator(".choice", { hasText: "36.1" }).click();
    assert.equal(await tab.page.getByRole("textbox", { name: "Stragglers s" }).inputValue(), "0");
  });

  it("8: the speed-up stays under its limit", async () => {
    await open("lesson=8");
    await tab.type("Workers N", "120");
    const [, speedup] = await tab.numbers("#status");
    assert.ok(speedup > 15 && speedup < 20);
    assert.ok((await tab.page.locator(".waiting").boundingBox()).width > 100);
    await tab.type("Parallel share", "0.99");
    assert.deepEqual(await tab.numbers(".cap"), [1, 100]);
  });
});

describe("the demo's page", () => {
  afterEach(closeTab);

  for (const [width, height, colorScheme] of [
    [1280, 720, "light"],
    [1920, 1080, "dark"],
  ]) {
    it(`fits every lesson in ${width} by ${height}, ${colorScheme}`, async () => {
      await open("", { viewport: { width, height }, colorScheme });
      for (const lesson of "12345678") {
        await tab.press(lesson);
        assert.deepEqual(
          [lesson, await tab.text("#problem"), await tab.faults()],
          [lesson, "", []],
        );
        await tab.press("a");
        assert.deepEqual([lesson, await tab.faults()], [lesson, []]);
        await tab.press("a");
      }
    });
  }

  it("shows the error that its command gives", async () => {
    await open("lesson=3&schemes=bacc,letcc&drop=0.2&seed=7");
    await tab.click("Command");
    const commands = await tab.page.locator("#commands pre").allTextContents();
    for (const [index, scheme] of ["bacc", "letcc"].entries()) {
      const output = execFileSync(program, [...commands[index].split(" ").slice(1), "--json"], {
        stdio: "pipe",
      });
      const [, mse] = `${output}`.match(/"mse": ([^,]+)/);
      assert.equal(await tab.error(scheme), Number(Number(mse).toPrecision(3)));
    }
  });

  it("is worked by keys, and comes back from its URL", async () => {
    await open("lesson=3");
    // The deadline's step depends on the time axis, so wait for that of the new seed.
    await tab.press("n");
    await tab.press("+", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "k", "ArrowDown", "s", "]");
    await tab.page.waitForURL(/speed=2&.*deadline=9\.5ms&.*seed=5&killed=1,2&slowed=3$/);
    const before = await tab.text("#status");
    await tab.page.reload();
    await tab.answered();
    assert.equal(await tab.text("#status"), before);
    assert.equal(await tab.page.inputValue("#speed"), "2");
  });

  it("plays, pauses and ends, with 500 workers", async () => {
    await open("lesson=3&workers=500&speed=0.25", { reducedMotion: "no-preference" });
    await tab.press(" ");
    const paused = await tab.text(".progress");
    await tab.page.waitForTimeout(100);
    assert.equal(await tab.text(".progress"), paused);
    await tab.press("+", "+", "+", "+", " ");
    await tab.page.getByRole("button", { name: "Play", exact: true }).waitFor();
    assert.equal((await tab.numbers(".progress"))[1], 9);
  });

  it("keeps the last picture beside a refusal, and users' text as text", async () => {
    await open("lesson=2");
    const error = await tab.error();
    await tab.type("Function f", "<img src=x>");
    assert.match(await tab.text("#problem"), /<img src=x>/);
    assert.equal(await tab.page.locator("img").count(), 0);
    assert.equal(await tab.error(), error);
    await tab.type("Function f", "expr:x^2");
    assert.equal(await tab.text("#problem"), "");
  });

  it("survives a wrong URL, and a round with no reply", async () => {
    await open("lesson=99&scene=none&speed=x&workers=many&killed=%");
    assert.notEqual(await tab.text("#problem"), "");
    await tab.press("3", "a");
    await tab.type("Deadline", "1ms");
    assert.equal(await tab.text(".error"), "no answer");
  });

  it("leaves a far deadline off the scale, and skips the wait for it", async () => {
    await open("lesson=3&deadline=10s&killed=3");
    assert.match(await tab.text(".grip"), /off the scale/);
    const lanes = await tab.page.locator(".lanes").boundingBox();
    const replies = await tab.page.locator(".replied").boundingBox();
    assert.ok(replies.width > 0.8 * lanes.width);
    assert.equal((await tab.numbers(".progress"))[1], 10000);
    await tab.page.locator("#scrub").fill("0.5");
    assert.ok((await tab.numbers(".progress"))[1] < 50);
    await tab.press("[");
    assert.ok((await tab.numbers(".grip"))[0] < 10000);
  });

  it("keeps settings within what the others allow, and says so", async () => {
    const typed = async (name, text) => {
      await tab.type(name, text);
      assert.equal(await tab.text("#problem"), "");
      return tab.page.getByRole("textbox", { name }).inputValue();
    };
    await open("lesson=1");
    assert.equal(await typed("Workers N", "100"), "40");
    await tab.press("5");
    assert.match(await tab.text("[data-key=burst]"), /No effect/);
    await tab.type("Share lost p", "0.1");
    assert.doesNotMatch(await tab.text("[data-key=burst]"), /No effect/);
    await tab.press("7");
    assert.equal(
      await tab.page.getByRole("slider", { name: "Stragglers s" }).getAttribute("max"),
      "5",
    );
    assert.equal(await typed("Stragglers s", "7"), "5");
    assert.equal(await typed("Reply shorter by m", "8"), "3");
    await tab.press("a");
    assert.equal(await typed("Workers N", "4"), "4");
  });

  it("takes a bare formula for f", async () => {
    await open("lesson=2&workload=expr:sin(x)");
    const error = await tab.error();
    await tab.type("Function f", "sin(x)");
    assert.deepEqual([await tab.text("#problem"), await tab.error()], ["", error]);
  });

  it("marks every image, and says when it shows a sample", async () => {
    await open("lesson=6&schemes=letcc&points=40&workers=100&deadline=1ms");
    assert.match(await tab.text("#stage"), /What the workers get: 48 of 100 tasks/);
    assert.equal(await tab.page.locator(".badge rect:not([fill=none])").count(), 40);
  });

  it("saves a picture that stands alone", async () => {
    await open("lesson=6");
    const [file] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Save as SVG")]);
    const svg = readFileSync(await file.path(), "utf8");
    assert.doesNotMatch(svg, /var\(|NaN|href="(?!data:)/);
    const found = await tab.page.evaluate((text) => {
      const picture = new DOMParser().parseFromString(text, "image/svg+xml");
      return [picture.documentElement.localName, picture.querySelector(".error").textContent];
    }, svg);
    assert.deepEqual(found, ["svg", "error 0"]);
  });

  it("reconnects when the server is back", async () => {
    const first = await startDemo();
    try {
      tab = await Tab.open(browser, first.url);
    } finally {
      await first.stop();
    }
    await tab.page.getByText("connection").waitFor();
    await tab.page.keyboard.press("2");
    const second = await startDemo(new URL(first.url).port);
    try {
      await tab.answered();
      assert.equal(await tab.text("#problem"), "");
      assert.ok((await tab.error()) > 0);
      await tab.page.close();
    } finally {
      await second.stop();
    }
    tab.complaints = tab.complaints.filter((text) => !text.startsWith("WebSocket connection"));
  });
});
