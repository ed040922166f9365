// Looking at the land and its creatures.

import assert from "node:assert/strict";

import { ODD_MOD, scene, VILLAGER_COLOUR } from "./scene.js";
import { eventually } from "./server.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const { server, scenario } = scene({
  ...ODD_MOD,
  "Mods/odd/modinfo.json": JSON.stringify({ type: "content", modid: "odd", name: MARKUP, version: `1.0.0-${MARKUP}` }),
  "Mods/odd/assets/odd/entities/odd.json": JSON.stringify({ code: MARKUP, hitboxSize: { x: 0.6, y: 0.6 } }),
});

scenario("a creature moves across the map, and a click shows what it does", async (operator) => {
  const id = await server.spawn("odd:villager", "18,201,24");
  await operator.seesColour(18, 24, VILLAGER_COLOUR);
  await operator.click("Inspect", 18, 24);
  await operator.sees("#selection-title", `odd:villager #${id}`);
  await operator.sees("#selection-facts", "18.5, 201.0, 24.5");

  await server.command(`/entity goto ${id} 24,201,24`);
  await operator.sees("#selection-facts", "24.5, 201.0, 24.5");
  await operator.seesColour(24, 24, VILLAGER_COLOUR);
  assert.notEqual(await operator.colourAt(18, 24), VILLAGER_COLOUR);
});

scenario(
  "an obstacle is named without a token, while the creature moves on, and after it is gone",
  async (operator) => {
    await server.command("/fill woodenfence-oak-ew-free 10,201,22 30,201,22");
    const id = await server.spawn("odd:villager", "20,201,24");
    await operator.seesColour(20, 24, VILLAGER_COLOUR);
    await operator.click("Inspect", 20, 24);
    await server.command(`/entity goto ${id} 20,201,18`);
    const obstacle = "It cannot get to 20,201,18: the fence at 20,201,22 is 1.5 high and cannot be stood on.";
    await operator.sees("#selection-failure", obstacle);
    assert.doesNotMatch(await operator.text("#selection"), /task|none|cooldown|searchDepth/);
    await operator.refreshed();
    assert.equal(await operator.text("#selection-failure"), obstacle);

    await server.command(`/entity remove ${id}`);
    await operator.sees("#selection-doing", "It is gone");
    assert.equal(await operator.text("#selection-failure"), obstacle);
  },
);

scenario("a hunter's obstacle stays in every reading, though its tasks change", async (operator) => {
  await server.command("/fill cobblestone-granite 10,201,20 30,203,20");
  const id = await server.spawn("wolf", "20,201,17");
  await operator.sees("#legend", "wolf");
  await operator.map.press("n");
  await server.command(`/entity goto ${id} 20,201,23`);
  await operator.sees("#selection-failure", /It cannot get to 20,201,23: the wall/);
  await eventually("the wolf walked on", async () => {
    assert.match(await operator.text("#selection-failure"), /It cannot get to 20,201,23: the wall/);
    return /Walking/.test(await operator.text("#selection-doing"));
  });
});

scenario("markup in the name of a mod or a creature shows as text", async (operator) => {
  const { page } = operator;
  const id = await server.spawn("odd:<*", "28,201,16");
  await operator.sees("#legend", MARKUP);
  await operator.click("Inspect", 28, 16);
  await operator.sees("#selection-title", MARKUP);
  await server.command(`/entity goto ${id} 26,201,16`);
  await page.getByLabel("Group the sources").selectOption("creatures");
  await operator.sees("#sources", MARKUP);
  assert((await page.locator("#mods").textContent())?.includes(MARKUP));
  assert((await page.locator("#creature").textContent())?.includes(MARKUP));
  assert.equal(await page.locator("img").count(), 1);
});

scenario("the slice shows every height of a house, with its door, gate and ladder", async (operator) => {
  await server.command("/fill planks-oak-ud 18,201,17 24,204,22");
  await server.command("/fill air 19,201,18 23,203,21");
  await server.command("/setblock door-plank-north-down-closed-left 21,201,22");
  await server.command("/setblock door-plank-north-up-closed-left 21,202,22");
  await server.command("/fill ladder-wood-oak-north 19,201,18 19,203,18");
  await server.command("/setblock woodenfencegate-oak-n-opened-left-free 27,201,20");
  await operator.hover(21, 22);
  await operator.sees("#pointer", "21, 204, 22 · planks-oak-ud");
  for (const seen of ["203, 22 · planks", "202, 22 · door-plank-north-up", "201, 22 · door-plank-north-down"]) {
    await operator.press("Lower the slice");
    await operator.hover(21, 22);
    await operator.sees("#pointer", seen);
  }
  // A mark's symbol runs through its middle, so its colour is read beside that.
  await operator.seesColour(20.66, 22, "255,159,67");
  await operator.seesColour(18.66, 18, "95,224,245");
  await operator.seesColour(27, 19.66, "255,143,208");
  await operator.sees("#legend", /door.*gate.*ladder/);

  await operator.enter("Slice", "150");
  await operator.hover(21, 22);
  await operator.sees("#pointer", /^21, \d\d, 22 · /);
  await operator.enter("Slice", "1e2");
  await operator.sees("#message", "The height must be a whole number from 0 to 255, not 1e2.");
});

scenario("the view and the slice survive a reload, and follow the address", async (operator) => {
  const { page } = operator;
  await server.command("/setblock rock-granite 25,205,22");
  await operator.enter("Slice", "203");
  await operator.press("Zoom in");
  await eventually("the address had the view", () => operator.address().join() === "20,20,36,203");
  await page.reload();
  operator.view = [20, 20, 36];
  await operator.sees("#verdict", /./);
  await operator.hover(25, 22);
  await operator.sees("#pointer", "25, 200, 22");

  await operator.open([27, 23, 12]);
  await operator.hover(25, 22);
  await operator.sees("#pointer", "25, 205, 22 · rock-granite");
  assert.equal(await page.getByLabel("Slice", { exact: true }).inputValue(), "");
});
