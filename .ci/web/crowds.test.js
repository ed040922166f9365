// A crowd of creatures or of findings hides nothing that the operator needs.

import assert from "node:assert/strict";

import { DESKTOP, PHONE } from "./operator.js";
import { ODD_MOD, scene, VILLAGER_COLOUR } from "./scene.js";
import { eventually } from "./server.js";

const { server, scenario } = scene(ODD_MOD);

/**
 * Changes the answers of a route on their way to the page.
 * @param {import("./operator.js").Operator} operator
 * @param {string} route
 * @param {object} fields
 */
async function amend(operator, route, fields) {
  const json = { ...(await server.get(route)), ...fields };
  await operator.page.route(`**/api/${route.split("?")[0]}?*`, (request) => request.fulfill({ json }));
}

scenario("markers and the layer's figures are drawn over the creatures", async (operator) => {
  await operator.unlock();
  await server.command("/fill planks-oak-ud 0,200,0 0,200,0");
  await operator.open([16, 12, 24]);
  for (const cell of ["0,201,0", "20,201,18"]) await server.spawn("odd:villager", cell);
  await operator.seesColour(0, 0, VILLAGER_COLOUR);
  await operator.seesColour(20, 18, VILLAGER_COLOUR);
  await operator.click("Path", 20, 18);
  await operator.click("Path", 26, 18);
  await operator.page.getByLabel("Layer").selectOption("Search time");
  for (const [x, z] of [
    [20, 18],
    [0, 0],
  ]) {
    await eventually(`${x},${z} was covered`, async () => (await operator.colourAt(x, z)) !== VILLAGER_COLOUR);
  }
});

scenario("creatures that are not drawn are counted, and the page says so", async (operator) => {
  const id = await server.spawn("odd:villager", "20,201,18");
  await server.command(`/entity goto ${id} 22,201,18`);
  await operator.sees("#sources tr", /^odd.*\d ms$/);
  await operator.seesNo("#thinned");
  const left_out = [{ code: "odd:villager", task: "none", count: 4000 }];
  await amend(operator, "live?x1=0&z1=0&x2=64&z2=64", { left_out });
  await operator.sees("#thinned", "1 of 4,001 are drawn");
  await operator.sees("#legend li", /villager4,001/);
  await operator.press("odd");
  await operator.sees("#group-count", "4,001 of its creatures are in sight, 1 of them drawn.");
});

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  scenario(
    `on a ${name}, findings are shown whole, and an error keeps its letters and covers no control`,
    async (operator) => {
      const { page } = operator;
      const error = 'd/stratum.json:10:20: Performance.Pathfinding.MaxQueued must be a whole number, not "lots"';
      await page.evaluate(`import("./page/messages.js").then(({ complain }) => complain(${JSON.stringify(error)}))`);
      assert.equal(await operator.text("#message-text"), error);
      const message = await page.locator("#message").boundingBox();
      for (const controls of ["header", "#tools", "#zoom", "#foot"]) {
        const box = await page.locator(controls).boundingBox();
        assert(message && box);
        const isBeside = message.x + message.width <= box.x || box.x + box.width <= message.x;
        assert(isBeside || message.y + message.height <= box.y || box.y + box.height <= message.y, controls);
      }
      await operator.press("Close the message");

      const text = "The mod odd floods the queue. ".repeat(8);
      const key = "Performance.Pathfinding.ModSharePercent";
      const finding = { severity: "warning", kind: "flood", text, key, value: 5, mod: null, entity: null, file: null };
      await amend(operator, "doctor", { findings: [finding, finding] });
      await operator.press("2 warnings");
      const isInView = (/** @type {Element} */ button) => {
        const { left, width, bottom } = button.getBoundingClientRect();
        return document.elementFromPoint(left + width / 2, bottom - 2) === button;
      };
      assert(await page.getByRole("button", { name: "Set ModSharePercent to 5" }).nth(1).evaluate(isInView));
    },
    device,
  );
}
