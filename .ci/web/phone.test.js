// A small screen, and fingers.

import assert from "node:assert/strict";

import { PHONE } from "./operator.js";
import { scene, VILLAGER_COLOUR } from "./scene.js";
import { eventually } from "./server.js";

const { server, scenario } = scene();

/**
 * Gives what sends one touch event, with each finger's x and y.
 * @param {import("playwright-core").Page} page
 */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd" | "touchCancel", ...fingers: number[][]) => Promise<unknown>} */
  const touch = (type, ...fingers) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
  return touch;
}

/** @param {import("playwright-core").Page} page Gives the controls in sight that are too small for a finger. */
function smallControls(page) {
  return page.locator("button, select, input, summary").evaluateAll((controls) =>
    controls
      .filter((control) => control.checkVisibility({ visibilityProperty: true }))
      .filter((control) => Math.min(control.getBoundingClientRect().width, control.getBoundingClientRect().height) < 44)
      .map((control) => control.outerHTML),
  );
}

scenario(
  "two fingers zoom and pan, and neither they nor a cancelled touch change a block",
  async (operator) => {
    const touch = await fingersOn(operator.page);
    await operator.unlock();
    const before = await server.edits();

    await operator.choose("Wall");
    await touch("touchStart", [140, 300]);
    await touch("touchMove", [150, 300]);
    await touch("touchStart", [150, 300], [210, 300]);
    await touch("touchMove", [135, 300], [225, 300]);
    await touch("touchEnd");
    await eventually("it zoomed in by half", () => operator.address()[2] === 36);

    await operator.choose("Dig");
    const [x, z] = operator.address();
    await touch("touchStart", [150, 300], [210, 300]);
    for (let down = 18; down <= 72; down += 18) await touch("touchMove", [150, 300 + down], [210, 300 + down]);
    await touch("touchEnd");
    await eventually("it panned by two blocks", () => Math.abs(operator.address()[1] - (z - 2)) < 0.2);
    assert(Math.abs(operator.address()[0] - x) < 0.2);

    await touch("touchStart", [150, 300]);
    await touch("touchMove", [250, 300]);
    await touch("touchCancel");

    // Edits are made in order, so this one shows that there was none before it.
    await operator.page.touchscreen.tap(180, 330);
    await operator.sees("#undo:enabled", "Undo");
    assert.equal(await server.edits(), before + 1);
  },
  PHONE,
);

scenario(
  "the map fills the screen, cards close, controls fit a finger, and an error is in view",
  async (operator) => {
    const { page } = operator;
    const { width, height } = PHONE.viewport;
    const map = await operator.map.boundingBox();
    assert(map && map.width === width && map.height > 0.8 * height);

    await server.spawn("odd:villager", "20,201,18");
    await operator.seesColour(20, 18, VILLAGER_COLOUR);
    await operator.click("Inspect", 20, 18);
    await operator.sees("#selection", "villager");
    await operator.click("Path", 18, 17);
    await operator.sees("#probe", "Now choose the goal");
    await operator.press("Body…");
    assert.deepEqual(await smallControls(page), []);
    await operator.press("Deselect the creature");
    await operator.press("Clear the path or the reach");
    await operator.seesNo("#selection");
    await operator.seesNo("#probe");

    await operator.choose("Wall");
    await operator.press("Enter token");
    assert.deepEqual(await smallControls(page), []);
    await operator.giveToken();
    for (const pane of ["Health", "Charts", "Settings"]) {
      await operator.press(pane);
      assert.deepEqual(await smallControls(page), []);
      assert(await page.locator("aside").evaluate((aside) => aside.scrollWidth <= aside.clientWidth));
    }
    await operator.enter("UnloadAfterSeconds", "soon");
    await operator.sees("#message", "not soon");
    const box = await page.locator("#message").boundingBox();
    assert(box && box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height);
    await operator.press("Close the message");
    await operator.seesNo("#message");
  },
  PHONE,
);
