// The selected creature and the selected group of creatures, each with its card.

import { ACCENT, BAD } from "./colours.js";
import { capitalised, part, setText, shortCode, whole } from "./dom.js";
import { headcount } from "./legend.js";
import { pin } from "./marks.js";
import { showPane } from "./panes.js";

/**
 * @import {Entity, Failure, Frame, Kind, LeftOut, Point} from "./types.js"
 * @typedef {{has: (entity: Entity) => boolean, hasKind?: (kind: Kind) => boolean}} Group
 *   Without `hasKind`, there is no telling whether those that are not drawn belong to it.
 */

/** How near to a creature a click has to be, in pixels. */
const REACH = matchMedia("(pointer: coarse)").matches ? 22 : 14;

export class Selection {
  /** @type {number | undefined} */
  id;
  /** @type {Group | undefined} */
  group;
  /** @type {Failure | null} */
  #failure = null;
  /** The view goes to the creature as soon as its position is known. */
  #isSought = false;

  /**
   * @param {import("./view.js").View} view
   * @param {import("./creatures.js").Creatures} creatures
   */
  constructor(view, creatures) {
    this.view = view;
    this.creatures = creatures;
    part("selection-close").addEventListener("click", () => this.#choose(undefined));
    part("group-close").addEventListener("click", () => this.#dropGroup());
    part("group-next").addEventListener("click", () => this.next());
  }

  /** @param {number} id It may be out of sight. */
  select(id) {
    this.#choose(id);
    this.#isSought = true;
    showPane("map");
  }

  /** @param {import("./gestures.js").Pixel} pixel Selects the creature there, or none. */
  selectAt([left, top]) {
    let nearest = { distance: Math.max(REACH, this.view.scale), id: /** @type {number | undefined} */ (undefined) };
    for (const walker of this.creatures.walkers.values()) {
      const [x, y] = this.view.toScreen(this.creatures.position(walker));
      const distance = Math.hypot(x - left, y - top);
      if (distance < nearest.distance) nearest = { distance, id: walker.id };
    }
    this.#choose(nearest.id);
  }

  /**
   * @param {string} name
   * @param {Group} group
   * @param {Point} place Where the view goes.
   */
  selectGroup(name, group, place) {
    this.#choose(undefined);
    this.group = group;
    setText(part("group-title"), name);
    setText(part("group-count"), "Looking…");
    part("group").hidden = false;
    this.view.centreOn(place);
    showPane("map");
  }

  /** Selects the creature in sight with the next id, from the group if there is one. */
  next() {
    const ids = this.#inSight().map(({ id }) => id);
    const id = ids.sort((a, b) => a - b).find((other) => other > (this.id ?? 0)) ?? ids[0];
    if (id !== undefined) this.select(id);
  }

  clear() {
    this.#choose(undefined);
    this.#dropGroup();
  }

  #inSight() {
    return [...this.creatures.walkers.values()].filter((walker) => this.group?.has(walker) ?? true);
  }

  #dropGroup() {
    this.group = undefined;
    part("group").hidden = true;
  }

  /** @param {number | undefined} id */
  #choose(id) {
    if (id === this.id) return;
    [this.id, this.#failure, this.#isSought] = [id, null, false];
    part("selection").hidden = true;
    setText(part("selection-title"), `Creature #${id}`);
    setText(part("selection-facts"), "");
  }

  /**
   * @param {Frame} frame
   * @param {number | undefined} askedAbout
   */
  update({ doing, failure, left_out }, askedAbout) {
    if (this.group) this.#showCount(this.group, left_out);
    if (this.id === undefined || askedAbout !== this.id) return;
    const walker = this.creatures.walkers.get(this.id);
    if (walker) this.#showFacts(walker);
    if (walker && this.#isSought) this.view.centreOn(walker.position);
    this.#isSought = false;
    this.#failure = walker ? failure : (failure ?? this.#failure);
    const gone = "It is gone: it died, was removed, or its land was unloaded.";
    setText(part("selection-doing"), doing === null ? gone : `${capitalised(doing)}.`);
    setText(part("selection-failure"), this.#failure?.sentence ?? "");
    part("selection").hidden = false;
  }

  /**
   * @param {Group} group
   * @param {LeftOut[]} leftOut
   */
  #showCount({ hasKind }, leftOut) {
    const drawn = this.#inSight().length;
    const count = drawn + (hasKind ? headcount(leftOut.filter(hasKind)) : 0);
    const isExact = hasKind || leftOut.length === 0;
    const number = isExact ? (count ? whole(count) : "None") : `At least ${whole(count)}`;
    const remark = count > drawn ? `, ${whole(drawn)} of them drawn` : "";
    setText(part("group-count"), `${number} of its creatures ${count === 1 ? "is" : "are"} in sight${remark}.`);
  }

  /** @param {Entity} entity */
  #showFacts({ id, code, position, health, task }) {
    const place = position.map((value) => value.toFixed(1)).join(", ");
    const facts = [place, `health ${Math.ceil(health)}`, ...(["none", "inactive"].includes(task) ? [] : [task])];
    setText(part("selection-title"), `${shortCode(code)} #${id}`);
    setText(part("selection-facts"), facts.join(" · "));
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    if (this.#failure?.goal) pin(context, this.view, this.#failure.goal, "?", ACCENT);
    if (this.#failure?.obstacle) pin(context, this.view, this.#failure.obstacle, "!", BAD);
  }
}
