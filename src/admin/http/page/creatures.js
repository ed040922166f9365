// The creatures in sight with their paths, gliding from one poll to the next.

import { creatureColour, family, INK, mix } from "./colours.js";

/**
 * @import {CreatureType, Entity, Point} from "./types.js"
 * @typedef {Entity & {from: Point, colour: string}} Walker
 */

const MAX_GLIDE_MS = 500;
const FAINT = 0.35;

export class Creatures {
  /** @type {Map<number, Walker>} */
  walkers = new Map();
  /** @type {Map<string, CreatureType>} */
  #types = new Map();
  #updatedAt = 0;
  #glideMs = 100;

  /** @param {CreatureType[]} types */
  learn(types) {
    this.#types = new Map(types.map((type) => [type.code, type]));
  }

  /** @param {Entity[]} entities */
  update(entities) {
    const walkers = entities.map((entity) => {
      const before = this.walkers.get(entity.id);
      const from = before ? this.position(before) : entity.position;
      return { ...entity, from, colour: creatureColour(family(entity.code)) };
    });
    this.walkers = new Map(walkers.map((walker) => [walker.id, walker]));
    this.#glideMs = Math.max(1, Math.min(MAX_GLIDE_MS, performance.now() - this.#updatedAt));
    this.#updatedAt = performance.now();
  }

  /** @param {Walker} walker */
  position(walker) {
    return mix(walker.from, walker.position, Math.min(1, (performance.now() - this.#updatedAt) / this.#glideMs));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   * @param {import("./selection.js").Selection} selection Those outside its group are faint.
   * @param {number} top So are those above the slice.
   */
  draw(context, view, { id, group }, top = Infinity) {
    context.lineJoin = context.lineCap = "round";
    for (const walker of this.walkers.values()) {
      if (walker.waypoints.length === 0) continue;
      context.beginPath();
      view.trace(context, [this.position(walker), ...walker.waypoints]);
      const lineWidth = walker.id === id ? 3 : Math.min(2, view.scale / 3);
      const alpha = group && !group.has(walker) ? FAINT : 1;
      Object.assign(context, { strokeStyle: INK, lineWidth: lineWidth + 2, globalAlpha: 0.3 * alpha }).stroke();
      Object.assign(context, { strokeStyle: walker.colour, lineWidth, globalAlpha: 0.9 * alpha }).stroke();
    }
    for (const walker of this.walkers.values()) {
      const [x, y] = view.toScreen(this.position(walker));
      const [type, isMember] = [this.#types.get(walker.code), group?.has(walker)];
      const radius = Math.max(Math.min(5, 2 + view.scale / 2.5), ((type?.width ?? 0.6) * view.scale) / 2);
      const isFaint = walker.task === "inactive" || walker.position[1] > top + 1 || isMember === false;
      context.globalAlpha = isFaint ? FAINT : 1;
      context.beginPath();
      if (type?.player) context.roundRect(x - radius, y - radius, radius * 2, radius * 2, 2);
      else context.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: walker.colour }).fill();
      Object.assign(context, { strokeStyle: INK, lineWidth: 1.5 }).stroke();
      if (walker.id === id || isMember) {
        const [gap, lineWidth] = walker.id === id ? [5, 2.5] : [2, 1.5];
        context.beginPath();
        context.arc(x, y, radius + gap, 0, 2 * Math.PI);
        Object.assign(context, { strokeStyle: "#fff", lineWidth, globalAlpha: 1 }).stroke();
      }
    }
    context.globalAlpha = 1;
  }
}
