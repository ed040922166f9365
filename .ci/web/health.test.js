// Seeing that something is wrong, finding the cause, and seeing the cure work.

import assert from "node:assert/strict";

import { ODD_MOD, scene } from "./scene.js";
import { eventually } from "./server.js";

/** @type {(command: string, count: number) => string} The command starts and stops so many requests a tick. */
const asker = (command, count) => `local host = require("@host")
local asks = false
host.command("${command}", "", function() asks = not asks end)
host.on("tick", function()
  for _ = 1, if asks then ${count} else 0 do
    pcall(host.find_path, {from = {x = 32, y = 70, z = 32}, random = 30}, function() end)
  end
end)`;

const SCRIPT_FILE = "Mods/odd/scripts/main.luau";
const SCRIPT = asker("flood", 100);
const CONFIG = '{"Performance": {"Pathfinding": {"WorkerThreads": 1,\n"MaxQueued": 16}}}';

const { server, scenario } = scene({
  ...ODD_MOD,
  [SCRIPT_FILE]: SCRIPT,
  "Mods/farm/modinfo.json": '{"type": "content", "modid": "farm", "name": "Farm", "version": "1.0.0"}',
  "Mods/farm/scripts/main.luau": asker("farm", 8),
  "Mods/odd/assets/odd/entities/rover.json": JSON.stringify({
    code: "rover",
    server: { behaviors: [{ code: "taskai", aitasks: [{ code: "wander", executionChance: 1 }] }] },
  }),
  "stratum.json": CONFIG,
});

scenario("a row of the top sources selects its creatures, and a layer shows where searches fail", async (operator) => {
  const { page } = operator;
  await server.command("/fill woodenfence-oak-ew-free 10,201,22 30,201,22");
  const id = await server.spawn("odd:villager", "20,201,24");
  await server.spawn("hare", "12,201,16");
  await server.command(`/entity goto ${id} 20,201,18`);
  await operator.sees("#outcomes div", /There was no way[1-9]/);

  await operator.open([60, 60, 48]);
  await operator.press("odd");
  await operator.sees("#group", "1 of its creatures is in sight");
  await operator.press("Next");
  await operator.sees("#selection-title", `odd:villager #${id}`);
  await page.keyboard.press("Escape");
  await page.getByLabel("Group the sources").selectOption("entities");
  await operator.press(`#${id} odd:villager`);
  await operator.sees("#selection-failure", "the fence");
  await page.keyboard.press("Escape");

  await server.command("/fill planks-oak-ud 32,200,15 36,200,25");
  await operator.open([24, 20, 24]);
  await operator.hover(34, 24);
  await operator.sees("#pointer", "34, 200, 24");
  await operator.hover(24, 12);
  const [inside, outside] = [await operator.colourAt(28, 24), await operator.colourAt(34, 24)];
  await page.getByLabel("Layer").selectOption("Failed searches");
  await operator.sees("#layer-scale", /[1-9]\d* without a path/);
  assert.notEqual(await operator.colourAt(28, 24), inside);
  assert.equal(await operator.colourAt(34, 24), outside);
});

scenario("a task's row selects no creature of another mod that has the same task", async (operator) => {
  await operator.open([20, 20, 6]);
  await server.spawn("odd:rover", "20,201,20");
  for (let sheep = 0; sheep < 10; sheep++) await server.spawn("sheep", "20,201,20");
  await operator.page.getByLabel("Group the sources").selectOption("tasks");
  await operator.press("wander (odd)");
  await eventually("a sheep wandered while the row was selected", async () => {
    const count = await operator.text("#group-count");
    /** @type {{code: string, task: string}[]} */
    const entities = await server.get("entities");
    return count.includes("in sight") && entities.some(({ code, task }) => code.includes("sheep") && task === "wander");
  });
  await operator.refreshed("live");
  assert.match(await operator.text("#group-count"), /^(None|1) of/);
});

scenario(
  "a flood shows with its mod and what was shed, and the doctor's button gives each mod a share",
  async (operator) => {
    await operator.unlock();
    await server.command("/flood");
    await operator.sees("#verdict", /\d warnings?/);
    await operator.sees("#findings", "The mod odd floods the queue");
    await operator.sees("#sources tr:first-child", /^odd/);
    await operator.sees("#shed div", /The queue was full ?mostly odd[1-9]/);
    await operator.sees("#queue-charts", "16 of 16");

    await server.command("/farm");
    await operator.sees("#findings", /The others lost [1-9]/);
    await operator.press("Set ModSharePercent to 5");
    await operator.sees(".setting", /ModSharePercent.*Saved/);
    await operator.sees("#shed div", /more than its share ?mostly odd[1-9]/);
    await operator.sees("#findings", /holds it back, and has shed \d+ of its tasks/);

    await server.command("/farm");
    await server.command("/flood");
    await eventually("the flood was no finding", async () => !/floods/.test(await operator.text("#findings")));
    await server.expect("The flood from the mod odd has ended");
  },
);

scenario("a broken config or script stands with its file and line until it is mended", async (operator) => {
  for (const [file, sound, broken, error] of /** @type {const} */ ([
    ["stratum.json", CONFIG, CONFIG.replace("16", '"lots"'), /stratum\.json:2:\d+: .*MaxQueued must be a whole number/],
    [SCRIPT_FILE, SCRIPT, "\nlocal = 1", /main\.luau:2: Expected identifier/],
    [SCRIPT_FILE, SCRIPT, '\n\nrequire("@host").on("tick", function() error("boom") end)', /main\.luau:3: boom/],
  ])) {
    server.write(file, broken);
    await operator.sees("#findings .error", error);
    await operator.sees("#verdict", "1 error");
    await operator.refreshed("doctor");
    assert.match(await operator.text("#findings"), error);
    server.write(file, sound);
    await operator.seesNo("#findings .error");
  }
});
