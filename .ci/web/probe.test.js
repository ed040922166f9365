// Trying a path or a reach, and the token that this needs.

import assert from "node:assert/strict";

import { scene } from "./scene.js";

const { server, scenario } = scene();

/** @param {import("./operator.js").Operator} operator */
async function askForPath(operator) {
  await operator.choose("Path");
  // The page offers the wolf first, which is two cells wide.
  await operator.page.locator("#creature").selectOption("odd:villager");
  await operator.click("Path", 17, 19);
  await operator.click("Path", 28, 19);
}

scenario("a wrong token is refused at once, and Cancel leaves everything as it was", async (operator) => {
  const { page } = operator;
  for (const wrong of ["guess", "gueß"]) {
    await operator.press("Enter token");
    await operator.enter("Token", wrong);
    await operator.sees("#token-error", "That is not the server's token.");
    await operator.press("Cancel");
    await operator.seesNo("dialog");
  }
  const edits = await server.edits();
  await operator.click("Wall", 20, 20);
  await operator.press("Cancel");
  await operator.sees("#message", "Nothing was done");
  await page.getByLabel("PriorityEnabled").click();
  await operator.press("Cancel");
  await operator.sees(".sign", "Not saved");
  assert(await page.getByLabel("PriorityEnabled").isChecked());
  assert.equal(await server.edits(), edits);
});

scenario("a question is answered without a pause, however long the dialog was open", async (operator) => {
  const { page } = operator;
  await page.clock.install();
  await page.reload();
  await operator.sees("#verdict", /./);
  await askForPath(operator);
  await page.getByRole("dialog").waitFor();
  await page.clock.fastForward("01:00:00");
  await operator.giveToken();
  await operator.sees("#probe-text", "Cost 11.00 ");
  await operator.click("Reach", 18, 19);
  await operator.sees("#probe-text", `All ${21 * 11} places`);
  await server.command("/fill woodenfence-oak-ew-free 10,201,23 30,201,23");
  await operator.sees("#probe-text", `All ${21 * 8} places`);
});

scenario("the body's form has a body jump a ditch, fly over it, or shun a block", async (operator) => {
  const { page } = operator;
  await server.command("/fill air 20,200,15 21,200,25");
  await operator.unlock();
  await askForPath(operator);
  await operator.sees("#probe-title", "unreachable");
  await operator.press("Body…");
  await operator.enter("Jump", "2");
  await operator.sees("#probe-text", /Cost 13.00 .* Moves: 8 walk, 1 jump\./);
  await operator.seesColour(20, 19, "255,138,61");
  await operator.enter("Dear blocks", "planks-*=1");
  await operator.sees("#probe-text", /Cost 2\d\./);
  await operator.enter("Dear blocks", "");
  await page.getByLabel("Flies").selectOption("yes");
  await operator.sees("#probe-text", /Cost 11.00 .* Moves: 11 fly\./);

  const numbers = { Width: "0,9", Dive: "7", "Rise cost": "1.5", "Drop cost": "2", "Edge cost": "3" };
  for (const [label, text] of Object.entries(numbers)) await operator.enter(label, text);
  await page.getByLabel("Flies").selectOption("no");
  await page.getByLabel("Swims up").selectOption("yes");
  const answered = page.waitForResponse(
    (response) => response.request().postData()?.includes('"smooth":true') ?? false,
  );
  await page.getByLabel("Smooth").check();
  const response = await answered;
  const { from, to, explain, bestEffort, creature, ...body } = response.request().postDataJSON();
  const moves = { jump: 2, dive: 7, swimsUp: true, flies: false, smooth: true };
  assert.deepEqual(body, { width: 0.9, riseCost: 1.5, dropCost: 2, edgeCost: 3, ...moves });
  assert((await response.json()).corners.length >= 2);
});

scenario("a bad body is refused with its field and its range", async (operator) => {
  const { page } = operator;
  await operator.unlock();
  await askForPath(operator);
  await operator.press("Body…");
  for (const [label, text, refusal] of [
    ["Width", "9", "Width must be a number from 0.01 to 8, not 9."],
    ["Height", "tall", "Height must be a number from 0.01 to 32, not tall."],
    ["Jump", "1.5", "Jump must be a whole number from 0 to 4, not 1.5."],
    ["Fall", "-1", "Fall must be a number of at least 0, not -1."],
    ["Dear blocks", "sand", "Dear blocks takes pairs such as sand-*=3, not sand."],
  ]) {
    const field = await operator.enter(label, text);
    await operator.sees("#probe-text", refusal);
    assert.equal(await field.getAttribute("aria-invalid"), "true");
    await operator.enter(label, "");
  }
  await operator.sees("#probe-text", "Cost 11.00 ");
  await page.getByLabel("Swims", { exact: true }).selectOption("no");
  await page.getByLabel("Swims up").selectOption("yes");
  await operator.sees("#probe-text", /^swimsUp must be false for a body whose swims is false/);
});
