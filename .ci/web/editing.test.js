// Building and digging, with the mouse and with the keyboard alone.

import assert from "node:assert/strict";

import { scene } from "./scene.js";
import { eventually, TOKEN } from "./server.js";

const { server, scenario } = scene();

/** @type {(cell: string, code: string) => Promise<unknown>} */
const becomes = (cell, code) =>
  eventually(`${cell} was ${code}`, async () =>
    (await server.command(`/getblock ${cell}`)).includes(`is game:${code}`),
  );

scenario("a wall changes a path, digging restores it, and each is undone", async (operator) => {
  await operator.unlock();
  await operator.choose("Path");
  await operator.page.locator("#creature").selectOption("odd:villager");
  await operator.click("Path", 17, 19);
  await operator.click("Path", 28, 19);
  await operator.sees("#probe-text", "Cost 11.00 ");
  await operator.click("Wall", 20, 19);
  await operator.sees("#probe-text", "Cost 11.83 ");
  await becomes("20,203,19", "cobblestone-granite");
  for (let dug = 0; dug < 3; dug++) await operator.click("Dig", 20, 19);
  await operator.sees("#probe-text", "Cost 11.00 ");

  for (let undone = 0; undone < 3; undone++) await operator.press("Undo");
  await becomes("20,203,19", "cobblestone-granite");
  await operator.page.keyboard.press("Control+z");
  await becomes("20,201,19", "air");
  await operator.sees("#undo:disabled", "Undo");
});

scenario("Escape drops a stroke, and a card takes its own clicks", async (operator) => {
  const { page } = operator;
  await operator.unlock();
  await operator.click("Path", 20, 20);
  await operator.choose("Dig");
  const before = await server.edits();
  await operator.hover(22, 20);
  await page.mouse.down();
  await operator.hover(26, 20);
  await page.keyboard.press("Escape");
  await operator.hover(27, 20);
  await page.mouse.up();
  await page.locator("#probe-text").click();

  // Edits are made in order, so this one shows that there was none before it.
  await operator.click("Dig", 25, 24);
  await becomes("25,200,24", "air");
  assert.equal(await server.edits(), before + 1);
});

scenario("under a roof, edits touch what is seen: a whole door, and nothing above the slice", async (operator) => {
  await server.command("/fill rock-granite 18,203,17 26,203,23");
  await server.command("/fill rock-granite 18,201,17 26,202,17");
  await server.command("/setblock door-plank-north-down-closed-left 21,201,22");
  await server.command("/setblock door-plank-north-up-closed-left 21,202,22");
  await operator.unlock();
  await operator.enter("Slice", "202");
  const before = await server.edits();
  await operator.click("Wall", 24, 20);
  await becomes("24,202,20", "cobblestone-granite");
  await operator.click("Wall", 24, 17);
  await operator.sees("#message", "no room for a block below the height slice");
  assert.equal(await server.edits(), before + 2);

  await operator.click("Dig", 21, 22);
  await becomes("21,201,22", "air");
  await becomes("21,202,22", "air");
  await operator.press("Undo");
  await becomes("21,201,22", "door-plank-north-down");
  await becomes("21,202,22", "door-plank-north-up");
});

scenario("every tool works with the keyboard alone, and the focus is always in sight", async (operator) => {
  const { page } = operator;
  const type = async (/** @type {string} */ keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  const focused = () =>
    page.evaluate(() => {
      const element = document.activeElement ?? document.body;
      const shown = element.matches("[type=radio]") ? (element.parentElement ?? element) : element;
      const { outlineStyle, outlineWidth } = getComputedStyle(shown);
      return { id: element.id, hasRing: outlineStyle === "solid" && Number.parseFloat(outlineWidth) >= 2 };
    });
  const id = await server.spawn("odd:villager", "22,201,22");
  await operator.sees("#legend", "villager");
  await eventually("Tab led to the map", async () => {
    await type("Tab");
    assert((await focused()).hasRing);
    return (await focused()).id === "map";
  });
  await operator.sees("#map-keys", "uses the tool");

  await type("ArrowRight ArrowRight ArrowDown ArrowDown Enter");
  await operator.sees("#selection-title", `#${id}`);
  await type("Escape 2 ArrowUp ArrowUp Enter Shift+ArrowRight Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type(`${TOKEN}\n`);
  await operator.sees("#probe-title", "found");
  await type("3 Enter");
  await operator.sees("#probe-title", "reach");
  await type("4 Enter");
  await becomes("27,203,20", "cobblestone-granite");
  await type("5 Enter");
  await becomes("27,203,20", "air");
  await type("Control+z");
  await becomes("27,203,20", "cobblestone-granite");
  await operator.sees("#pointer", "27, 203, 20");
  await type("PageDown");
  await operator.sees("#pointer", "27, 202, 20");

  const stops = new Set();
  while (!stops.has("setting-World-SaveIntervalSeconds")) {
    await type("Tab");
    const { id, hasRing } = await focused();
    assert(hasRing && id !== "map", id);
    stops.add(id);
  }
  for (const id of ["probe-close", "slice-height", "layer", "grouping"]) assert(stops.has(id), id);
});
