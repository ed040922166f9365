// Starts the page, polls the server, and draws each frame.

import { get, hasToken, post } from "./api.js";
import { Charts } from "./charts.js";
import { Creatures } from "./creatures.js";
import { find, freshContext, make, part, shortCode } from "./dom.js";
import { Probe } from "./probe.js";
import { Settings } from "./settings.js";
import { Terrain } from "./terrain.js";
import { Tools } from "./tools.js";
import { View } from "./view.js";

/** The page has the server load no more than this far around the middle of the view. */
const LOAD_RADIUS = 256;
/** The browser often shares its cores with the server. */
const FRAME_MS = 30;

/**
 * Runs `poll` again and again while the tab is in sight, and shows whether that works.
 * @param {number} pauseMs
 * @param {() => Promise<void>} poll
 */
async function repeat(pauseMs, poll) {
  for (;;) {
    const isLive =
      document.hidden ||
      (await poll().then(
        () => true,
        () => false,
      ));
    Object.assign(part("connection"), { className: isLive ? "live" : "", textContent: isLive ? "Live" : "No answer" });
    await new Promise((resolve) => setTimeout(resolve, isLive ? pauseMs : 2000));
  }
}

/** @param {import("./api.js").World} world */
function showChoices({ creatures, blocks, mods }) {
  const select = find("creature", HTMLSelectElement);
  const chosen = select.value || creatures.find(({ code }) => code.startsWith("game:wolf"))?.code;
  select.replaceChildren(...creatures.map(({ code }) => new Option(shortCode(code), code, false, code === chosen)));
  part("blocks").replaceChildren(...blocks.map((code) => new Option(shortCode(code))));
  part("mods").replaceChildren(...mods.map((line) => make("li", line)));
}

/** @type {import("./api.js").World} */
let world = await get("world");
const schema = await get("config-schema");
const view = new View(find("map", HTMLCanvasElement), world);
const [terrain, creatures, probe, charts] = [new Terrain(), new Creatures(), new Probe(), new Charts()];
const settings = new Settings(schema.properties.Performance.properties.Pathfinding.properties);
const tools = new Tools(view, terrain, creatures, probe);
showChoices(world);

const [, lowest, , , highest] = world.bounds;
const slice = Object.assign(find("slice", HTMLInputElement), {
  min: `${lowest}`,
  max: `${highest}`,
  value: `${highest}`,
});
function applySlice() {
  const top = slice.valueAsNumber < highest ? slice.valueAsNumber : undefined;
  part("slice-value").textContent = top === undefined ? "all" : `y ≤ ${top}`;
  terrain.slice(top);
}
slice.addEventListener("input", applySlice);
applySlice();

let revision = 0;
repeat(70, async () => {
  const { selected } = creatures;
  /** @type {import("./api.js").Frame} */
  const frame = await get("live", { ...view.area(8), since: revision, selected });
  revision = frame.revision;
  creatures.update(frame, selected);
  terrain.expire(frame.changed_tiles);
  if (frame.changed_tiles?.length !== 0) probe.refresh();
});

repeat(1000, async () => {
  /** @type {import("./api.js").Status} */
  const status = await get("status");
  charts.update(status);
  settings.update(status.config.Performance.Pathfinding);
  view.remember();
});

// Land that was loaded for the view stays only while it is asked for.
let hadGaps = false;
repeat(2000, async () => {
  hadGaps ||= terrain.hasGaps;
  if (!hadGaps || !hasToken()) return;
  const { x1, z1, x2, z2 } = view.area();
  const [x, z] = [Math.round(view.x), Math.round(view.z)];
  const from = [Math.max(x1, x - LOAD_RADIUS), 0, Math.max(z1, z - LOAD_RADIUS)];
  await post("load", { from, to: [Math.min(x2, x + LOAD_RADIUS), 0, Math.min(z2, z + LOAD_RADIUS)] });
});

// Mods are reloaded when their files are saved.
repeat(10_000, async () => {
  const before = JSON.stringify(world);
  world = await get("world");
  creatures.learn(world.creatures);
  if (JSON.stringify(world) !== before) showChoices(world);
});

let drawnAt = 0;
requestAnimationFrame(function draw(now) {
  requestAnimationFrame(draw);
  if (now - drawnAt < FRAME_MS) return;
  drawnAt = now;
  const context = freshContext(view.canvas);
  // A tile fetched before the first revision could miss a change.
  terrain.draw(context, view, revision > 0);
  probe.draw(context, view);
  creatures.draw(context, view, slice.valueAsNumber);
  tools.draw(context);
});
