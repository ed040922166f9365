// Building, digging and undoing. Each waits for the one before, so that it sees what that has left.

import { find } from "./dom.js";
import { complain } from "./messages.js";
import { seenBlock } from "./terrain.js";
import { post } from "./token.js";

/**
 * @import {Column} from "./types.js"
 * @import {Surface} from "./terrain.js"
 */

export class Edits {
  /** @type {number[]} The server's numbers for the strokes that can be undone. */
  #strokes = [];
  #last = Promise.resolve();
  #undoButton = find("undo", HTMLButtonElement);

  /**
   * @param {import("./terrain.js").Terrain} terrain
   * @param {import("./slice.js").Slice} slice
   */
  constructor(terrain, slice) {
    this.terrain = terrain;
    this.slice = slice;
    this.#undoButton.addEventListener("click", () => this.undo());
  }

  /** @param {Column[]} columns A wall ends at the slice, so that it replaces no block that is hidden. */
  build(columns) {
    const block = find("block", HTMLInputElement).value.trim();
    const wallHeight = Number(find("wall-height", HTMLSelectElement).value);
    const top = this.slice.top ?? this.slice.view.world.bounds[4];
    this.#draw(columns, ({ x, z, height, water }) => {
      const heights = Array.from({ length: water + wallHeight }, (_, up) => height + up);
      return heights.filter((y) => y <= top).map((y) => ({ at: [x, y, z], block }));
    });
  }

  /** @param {Column[]} columns */
  dig(columns) {
    this.#draw(columns, (surface) => [{ at: [surface.x, seenBlock(surface).y, surface.z], block: "air" }]);
  }

  undo() {
    this.#queue(async () => {
      const stroke = this.#strokes.at(-1);
      if (stroke === undefined) return;
      await post("undo", { stroke });
      this.#strokes.pop();
    });
  }

  /** A server that has started again gives the same numbers to other strokes. */
  forget() {
    this.#queue(async () => {
      this.#strokes = [];
    });
  }

  /**
   * @param {Column[]} columns
   * @param {(surface: Surface) => {at: number[], block: string}[]} editsOf
   */
  #draw(columns, editsOf) {
    this.#queue(async () => {
      const edits = (await this.terrain.fetchSurfaces(columns)).flatMap(editsOf);
      if (edits.length === 0) throw new Error("There is no room for a block below the height slice. Raise it.");
      const { stroke, warnings } = await post("stroke", edits);
      this.#strokes.push(stroke);
      if (warnings.length > 0) complain(warnings[0]);
    });
  }

  /** @param {() => Promise<void>} work */
  #queue(work) {
    this.#last = this.#last
      .then(work)
      .catch(complain)
      .then(() => {
        this.#undoButton.disabled = this.#strokes.length === 0;
      });
  }
}
