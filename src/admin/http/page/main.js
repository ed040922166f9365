// Starts the page, polls the server, and draws each frame.

import { followAddress } from "./address.js";
import { get } from "./api.js";
import { Charts } from "./charts.js";
import { persist, poll, watched } from "./contact.js";
import { Creatures } from "./creatures.js";
import { find, freshContext, make, part, shortCode } from "./dom.js";
import { Edits } from "./edits.js";
import { showEndings } from "./endings.js";
import { Findings } from "./findings.js";
import { Gestures } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { keepLandLoaded } from "./land.js";
import { showLegend } from "./legend.js";
import { Places } from "./places.js";
import { Probe } from "./probe.js";
import { Selection } from "./selection.js";
import { Settings } from "./settings.js";
import { Slice } from "./slice.js";
import { Sources } from "./sources.js";
import { Terrain } from "./terrain.js";
import { Tools } from "./tools.js";
import { View } from "./view.js";

/** @import {Frame, Status, World} from "./types.js" */

/** The browser often shares its cores with the server. */
const FRAME_MS = 30;

const askWorld = () => get("world");
const view = new View(find("map", HTMLCanvasElement), await persist(() => watched(askWorld())));
const settings = new Settings(await persist(() => watched(get("config-schema"))));
const [terrain, creatures, places] = [new Terrain(), new Creatures(), new Places()];
const [probe, charts] = [new Probe(), new Charts()];
const slice = new Slice(view, terrain);
const selection = new Selection(view, creatures);
const edits = new Edits(terrain, slice);
const tools = new Tools(slice, selection, probe, edits);
const [findings, sources] = [new Findings(settings, selection), new Sources(selection)];
listenToKeys(tools, new Gestures(view, tools));
followAddress(view, slice);
keepLandLoaded(view, terrain);

/** @param {World} world */
function showWorld(world) {
  view.world = world;
  creatures.learn(world.creatures);
  const [select, codes] = [find("creature", HTMLSelectElement), world.creatures.map(({ code }) => code)];
  const chosen = select.value || codes.find((code) => code.startsWith("game:wolf"));
  select.replaceChildren(...codes.map((code) => new Option(shortCode(code), code, false, code === chosen)));
  part("blocks").replaceChildren(...world.blocks.map((code) => new Option(shortCode(code))));
  part("mods").replaceChildren(...world.mods.map((line) => make("li", line)));
}

showWorld(view.world);
// Mods are reloaded when their files are saved.
poll(5000, askWorld, (world) => JSON.stringify(world) === JSON.stringify(view.world) || showWorld(world));

let revision = 0;
async function askFrame() {
  const selected = selection.id;
  /** @type {Frame} */
  const frame = await get("live", { ...view.area(8), since: revision, selected });
  return { frame, selected };
}
poll(70, askFrame, ({ frame, selected }) => {
  revision = frame.revision;
  creatures.update(frame.entities);
  selection.update(frame, selected);
  terrain.expire(frame.changed_tiles);
  probe.followLand(frame.changed_tiles?.length !== 0);
  showLegend(frame, terrain.passages);
});

let uptime = 0;
/** @type {() => Promise<Status>} */
const askStatus = () => watched(get("status"));
poll(1000, askStatus, (status) => {
  // The ids and the numbers of a server that has started again mean other things.
  if (status.seconds < uptime) {
    selection.clear();
    edits.forget();
    terrain.expire(null);
  }
  uptime = status.seconds;
  settings.update(status.config);
  charts.update(status);
  sources.update(status.last_minute);
  showEndings(status.last_minute);
});

const askDoctor = () => get("doctor");
poll(1000, askDoctor, (checkup) => findings.update(checkup));

let drawnAt = 0;
requestAnimationFrame(function draw(now) {
  requestAnimationFrame(draw);
  if (now - drawnAt < FRAME_MS) return;
  drawnAt = now;
  const context = freshContext(view.canvas);
  // A tile fetched before the first revision could miss a change.
  terrain.draw(context, view, revision > 0);
  places.draw(context, view);
  probe.drawShading(context, view);
  creatures.draw(context, view, selection, slice.top);
  // Figures and markers come last, so that no crowd covers them.
  places.drawLabels(context);
  probe.draw(context, view);
  selection.draw(context);
  tools.draw(context);
});
