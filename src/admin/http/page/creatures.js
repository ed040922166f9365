// The creatures in sight with their paths, gliding from one poll to the next, and the selected one.

import { command, hasToken } from "./api.js";
import { creatureColour, family, mix } from "./colours.js";
import { dot, make, part, shortCode } from "./dom.js";

/**
 * @typedef {import("./api.js").Point} Point
 * @typedef {import("./api.js").Entity & {from: Point, colour: string}} Walker
 */

const INK = "#10161b";
const LEGEND_ROWS = 9;
const ASK_WHY_MS = 2000;

export class Creatures {
  /** @type {Map<number, Walker>} */
  #walkers = new Map();
  /** @type {Map<string, import("./api.js").CreatureType>} */
  #types = new Map();
  #updatedAt = 0;
  #glideMs = 100;
  /** The console's longer answer, and the short one that it goes with. */
  #told = { why: "", text: "", at: 0 };
  /** @type {number | undefined} */
  selected;

  /** @param {import("./api.js").CreatureType[]} types */
  learn(types) {
    this.#types = new Map(types.map((type) => [type.code, type]));
  }

  /**
   * @param {import("./api.js").Frame} frame
   * @param {number | undefined} askedAbout
   */
  update({ entities, why }, askedAbout) {
    const walkers = entities.map((entity) => {
      const before = this.#walkers.get(entity.id);
      return {
        ...entity,
        from: before ? this.#position(before) : entity.position,
        colour: creatureColour(family(entity.code)),
      };
    });
    this.#walkers = new Map(walkers.map((walker) => [walker.id, walker]));
    this.#glideMs = Math.min(500, performance.now() - this.#updatedAt);
    this.#updatedAt = performance.now();
    this.#showLegend();
    if (askedAbout === this.selected) this.#showSelection(why);
  }

  /**
   * Selects the creature at a pixel, or none.
   * @param {import("./view.js").View} view
   * @param {number} left
   * @param {number} top
   */
  select(view, left, top) {
    let nearest = Math.max(14, view.scale);
    this.selected = undefined;
    this.#told = { why: "", text: "", at: 0 };
    for (const walker of this.#walkers.values()) {
      const [x, y] = view.toScreen(this.#position(walker));
      const distance = Math.hypot(x - left, y - top);
      if (distance < nearest) [nearest, this.selected] = [distance, walker.id];
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   * @param {number} top Those above the slice are faint.
   */
  draw(context, view, top) {
    context.lineJoin = context.lineCap = "round";
    for (const walker of this.#walkers.values()) {
      if (walker.waypoints.length === 0) continue;
      context.beginPath();
      view.trace(context, [this.#position(walker), ...walker.waypoints]);
      const lineWidth = walker.id === this.selected ? 3 : Math.min(2, view.scale / 3);
      Object.assign(context, { strokeStyle: INK, lineWidth: lineWidth + 2, globalAlpha: 0.3 }).stroke();
      Object.assign(context, { strokeStyle: walker.colour, lineWidth, globalAlpha: 0.9 }).stroke();
    }
    for (const walker of this.#walkers.values()) {
      const [x, y] = view.toScreen(this.#position(walker));
      const type = this.#types.get(walker.code);
      const radius = Math.max(Math.min(5, 2 + view.scale / 2.5), ((type?.width ?? 0.6) * view.scale) / 2);
      context.globalAlpha = walker.task === "inactive" || walker.position[1] > top + 1 ? 0.4 : 1;
      context.beginPath();
      if (type?.player) context.roundRect(x - radius, y - radius, radius * 2, radius * 2, 2);
      else context.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: walker.colour }).fill();
      Object.assign(context, { strokeStyle: INK, lineWidth: 1.5 }).stroke();
      if (walker.id === this.selected) {
        context.beginPath();
        context.arc(x, y, radius + 5, 0, 2 * Math.PI);
        Object.assign(context, { strokeStyle: "#fff", lineWidth: 2, globalAlpha: 1 }).stroke();
      }
    }
    context.globalAlpha = 1;
  }

  /** @param {Walker} walker */
  #position(walker) {
    return mix(walker.from, walker.position, Math.min(1, (performance.now() - this.#updatedAt) / this.#glideMs));
  }

  #showLegend() {
    const groups = Map.groupBy(this.#walkers.values(), (walker) => family(walker.code));
    const largest = [...groups].sort((a, b) => b[1].length - a[1].length).slice(0, LEGEND_ROWS);
    const rows = largest
      .sort((a, b) => a[0].localeCompare(b[0]))
      .map(([name, members]) =>
        make(
          "li",
          dot(members[0].colour),
          make("span", name),
          Object.assign(make("span", `${members.length}`), { className: "quiet" }),
        ),
      );
    part("legend").replaceChildren(...rows);
  }

  /** @param {string | null} why */
  #showSelection(why) {
    const walker = this.#walkers.get(this.selected ?? -1);
    part("selection").hidden = !walker;
    if (!walker || why === null) return;
    const place = walker.position.map((value) => value.toFixed(1)).join(", ");
    part("selection-title").replaceChildren(dot(walker.colour), ` ${shortCode(walker.code)} #${walker.id}`);
    part("selection-facts").textContent = `${place} · health ${Math.ceil(walker.health)}`;
    const isStanding = walker.waypoints.length === 0;
    part("selection-why").textContent = isStanding && this.#told.why === why ? this.#told.text : why;
    if (isStanding && hasToken() && performance.now() - this.#told.at > ASK_WHY_MS) this.#askWhy(walker.id, why);
  }

  /**
   * The command also searches for the obstacle.
   * @param {number} id
   * @param {string} why
   */
  async #askWhy(id, why) {
    this.#told.at = performance.now();
    const output = await command(`/entity why ${id}`).catch(() => why);
    if (id === this.selected) Object.assign(this.#told, { why, text: output.replace(/^\d+ \S+ at \S+, /, "") });
  }
}
