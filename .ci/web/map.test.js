// Uses the live map as an operator would, in a real browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { eventually, launchBrowser, PATIENCE_MS, Server, TOKEN } from "./server.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const CONFIG =
  '// Tuned on a Tuesday.\r\n{"Performance": {"Pathfinding": {\r\n  "MaxQueued": 512, // Plenty.\r\n}}}\r\n';
/** The view: the middle of a platform in the sky. */
const [X, Z, SCALE] = [20, 20, 24];
const VILLAGER_COLOUR = "111,227,210";

const server = new Server("--size 96 --bots 0 --spawn wolf=0", {
  "stratum.json": CONFIG,
  "Mods/odd/modinfo.json": JSON.stringify({ type: "content", modid: "odd", name: MARKUP, version: `1.0.0-${MARKUP}` }),
  // Without AI tasks, it goes only where it is sent.
  "Mods/odd/assets/odd/entities/villager.json": '{"code": "villager", "hitboxSize": {"x": 0.6, "y": 1.8}}',
  "Mods/odd/assets/odd/entities/odd.json": JSON.stringify({ code: MARKUP, hitboxSize: { x: 0.6, y: 0.6 } }),
});
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
const faults = [];

before(async () => {
  await server.ready();
  await server.command("/fill planks-oak-ud 10,200,15 30,200,25", "Filled 231 cells");
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on(
    "console",
    (message) =>
      ["error", "warning"].includes(message.type()) &&
      !message.text().includes("willReadFrequently") &&
      faults.push(message.text()),
  );
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on(
    "request",
    (request) => request.url().startsWith(`${server.url}/`) || faults.push(`a request to ${request.url()}`),
  );
  await page.goto(`${server.url}/#${X},${Z},${SCALE}`);
});

after(async () => {
  await browser?.close();
  await server.stop();
});

/**
 * The place on the canvas of a column's middle.
 * @param {number} x
 * @param {number} z
 */
async function place(x, z) {
  const box = await page.locator("#map").boundingBox();
  assert(box);
  return { x: box.width / 2 + (x + 0.5 - X) * SCALE, y: box.height / 2 + (z + 0.5 - Z) * SCALE };
}

/** @type {(tool: string, x: number, z: number) => Promise<void>} */
async function click(tool, x, z) {
  await page.getByRole("radio", { name: tool }).check();
  await page.locator("#map").click({ position: await place(x, z) });
}

/** @type {(x: number, z: number) => Promise<string | undefined>} */
async function colourAt(x, z) {
  const read = (/** @type {HTMLCanvasElement} */ canvas, /** @type {{x: number, y: number}} */ at) =>
    canvas.getContext("2d")?.getImageData(at.x, at.y, 1, 1).data.slice(0, 3).join();
  return page.locator("#map").evaluate(read, await place(x, z));
}

/** @type {(id: string, text: string | RegExp) => Promise<void>} */
const shows = (id, text) => page.locator(id).filter({ hasText: text }).waitFor();

test("the land, the charts and the ten settings appear", async () => {
  await eventually("the platform was drawn", async () => (await colourAt(20, 20)) !== "0,0,0");
  await page.locator("#map").hover({ position: await place(20, 20) });
  await shows("#pointer", "20, 200, 20 · planks-oak-ud");
  await page.locator("#slice").fill("150");
  await shows("#pointer", /^20, \d\d, 20 · /);
  await page.locator("#slice").fill("255");
  await shows("#pointer", "20, 200, 20");
  await shows("#thread-charts", "ai-pathfinding-2");
  await shows("#queue-charts", "overflow 0");
  assert.equal(await page.locator("#settings input").count(), 10);
});

test("a creature moves across the map, and a click shows what it does", async () => {
  await server.command("/fill woodenfence-oak-empty-free 10,201,23 30,201,23", "Filled 21 cells");
  await server.command("/entity spawn odd:villager 11,201,24", "Spawned 1 ");
  await eventually("it was drawn at its start", async () => (await colourAt(11, 24)) === VILLAGER_COLOUR);
  await click("Inspect", 11, 24);
  await shows("#selection-title", "odd:villager #1");
  await shows("#selection-facts", "11.5, 201.0, 24.5");

  await server.command("/entity goto 1 29,201,24", "Entity 1 has arrived");
  await shows("#selection-facts", "29.5, 201.0, 24.5");
  await eventually("it was drawn at its goal", async () => (await colourAt(29, 24)) === VILLAGER_COLOUR);
  assert.notEqual(await colourAt(11, 24), VILLAGER_COLOUR);

  await server.command("/entity goto 1 20,201,19", "Entity 1 has no path");
  await shows("#selection-why", /no path|unreachable/);
});

test("markup in the name of a mod or a creature shows as text", async () => {
  await server.command("/entity spawn odd:<* 28,201,16", "Spawned 2 ");
  await shows("#legend", MARKUP);
  await click("Inspect", 28, 16);
  await shows("#selection-title", MARKUP);
  assert((await page.locator("#mods").textContent())?.includes(MARKUP));
  assert((await page.locator("#creature").textContent())?.includes(MARKUP));
  assert.equal(await page.locator("img").count(), 1);
});

test("a wall placed by a click changes a path, and digging it away restores it", async () => {
  await click("Path", 12, 19);
  await click("Path", 28, 19);
  await page.getByLabel("Token", { exact: true }).fill(TOKEN);
  await page.getByRole("button", { name: "Use it" }).click();
  await shows("#probe-text", "Cost 16.00 ");
  await click("Wall", 20, 19);
  await shows("#probe-text", "Cost 16.83 ");
  await server.command("/getblock 20,203,19", "20,203,19 is game:cobblestone-granite");
  for (const top of [203, 202, 201]) {
    await shows("#pointer", `20, ${top}, 19`);
    await click("Dig", 20, 19);
  }
  await shows("#probe-text", "Cost 16.00 ");
});

test("reach covers the platform up to the fence", async () => {
  await click("Reach", 12, 19);
  await shows("#probe-text", `All ${21 * 8} places`);
});

test("a setting reaches the log, and the file with its comments", async () => {
  await page.getByLabel("MaxQueued").fill("777");
  await page.getByLabel("MaxQueued").press("Enter");
  await server.expect("[config] Performance.Pathfinding.MaxQueued: 512 -> 777");
  assert.equal(readFileSync(join(server.folder, "stratum.json"), "utf8"), CONFIG.replace("512", "777"));
  await shows("#queue-charts", "of 777");

  await page.getByLabel("WorkerThreads").fill("999");
  await page.getByLabel("WorkerThreads").press("Enter");
  await shows("#message", "from 0 to 256, not 999");
  assert.equal(await page.getByLabel("WorkerThreads").inputValue(), "0");

  await page.getByLabel("MaxQueued").fill("");
  await page.getByLabel("MaxQueued").press("Enter");
  await shows("#message", "MaxQueued must be a whole number.");
  assert.equal(await page.getByLabel("MaxQueued").inputValue(), "777");
});

test("the browser saw no error, and asked nobody else", () => {
  assert.deepEqual(faults, []);
});
