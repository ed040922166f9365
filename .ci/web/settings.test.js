// Changing a setting.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { scene } from "./scene.js";
import { eventually } from "./server.js";

const CONFIG =
  '// Tuned on a Tuesday.\r\n{"Performance": {"Pathfinding": {\r\n  "MaxQueued": 512, // Plenty.\r\n}}}\r\n';

const { server, scenario } = scene({ "stratum.json": CONFIG });

/** @param {string} key */
const inForce = async (key) => (await server.get("status")).config.Performance.Pathfinding[key];

scenario("a saved setting says so, and reaches the file with its comments", async (operator) => {
  await operator.unlock();
  await operator.enter("MaxQueued", "777");
  await operator.sees(".setting", /MaxQueued.*Saved/);
  await server.expect("[config] Performance.Pathfinding.MaxQueued: 512 -> 777");
  assert.equal(readFileSync(join(server.folder, "stratum.json"), "utf8"), CONFIG.replace("512", "777"));
  await operator.sees("#queue-charts", "of 777");

  await operator.page.getByLabel("PriorityEnabled").click();
  await operator.sees(".setting", /PriorityEnabled.*Saved/);
  await eventually("it was off", async () => (await inForce("PriorityEnabled")) === false);
});

scenario("what is not a number in range is refused, and the wheel changes nothing", async (operator) => {
  const { page } = operator;
  await operator.unlock();
  const field = page.getByLabel("FailureCooldownMs");
  const before = await inForce("FailureCooldownMs");
  for (const text of ["2k", "1e3", "1,500", "2.5", "-1", "60001", ""]) {
    await field.selectText();
    await page.keyboard.press("Delete");
    await page.keyboard.type(`${text}\n`);
    await operator.sees(
      "#message",
      `FailureCooldownMs must be a whole number from 0 to 60000${text && `, not ${text}`}.`,
    );
    assert.equal(await field.inputValue(), text);
  }
  await page.keyboard.press("Tab");
  await field.click();
  await page.mouse.wheel(0, 40);
  await operator.refreshed();
  assert.equal(await field.inputValue(), `${before}`);
  assert.equal(await inForce("FailureCooldownMs"), before);
});

scenario("a refresh leaves the text that is being typed, and moves no control", async (operator) => {
  const { page } = operator;
  await operator.unlock();
  const [field, box] = [page.getByLabel("MaxTaskAgeMs"), page.getByLabel("Async", { exact: true })];
  await field.selectText();
  await page.keyboard.type("20");
  const place = await box.boundingBox();
  await server.command("/stratum set MaxTaskAgeMs 1014");
  await server.command("/stratum set WorkerThreads 5");
  await operator.sees("#thread-charts", "ai-pathfinding-5");
  await operator.sees("#findings", "WorkerThreads");
  assert.equal(await page.getByLabel("WorkerThreads").inputValue(), "5");
  assert.deepEqual(await box.boundingBox(), place);
  await page.keyboard.type("48\n");
  await eventually("2048 was in force", async () => (await inForce("MaxTaskAgeMs")) === 2048);
});
