// The height slice: the blocks above it are left out. It fires `change`.

import { find, part } from "./dom.js";
import { complain } from "./messages.js";
import { readNumber } from "./numbers.js";

export class Slice extends EventTarget {
  /** @type {number | undefined} The highest y that is shown, unless all are. */
  top;
  #slider = find("slice", HTMLInputElement);
  #field = find("slice-height", HTMLInputElement);

  /**
   * @param {import("./view.js").View} view
   * @param {import("./terrain.js").Terrain} terrain
   */
  constructor(view, terrain) {
    super();
    this.view = view;
    this.terrain = terrain;
    this.#slider.addEventListener("input", () => this.set(this.#slider.valueAsNumber));
    this.#field.addEventListener("change", () => this.#readField());
    part("slice-lower").addEventListener("click", () => this.step(-1));
    part("slice-higher").addEventListener("click", () => this.step(1));
    this.set(undefined);
  }

  get #range() {
    const [, min, , , max] = this.view.world.bounds;
    return { min, max, isWhole: true };
  }

  /** @param {number | undefined} top */
  set(top) {
    const { min, max } = this.#range;
    this.top = top !== undefined && top < max ? Math.max(min, Math.floor(top)) : undefined;
    Object.assign(this.#slider, { min: `${min}`, max: `${max}`, value: `${this.top ?? max}` });
    this.#field.value = `${this.top ?? ""}`;
    this.terrain.slice(this.top);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {1 | -1} by The first step down skips the empty sky. */
  step(by) {
    if (this.top !== undefined) this.set(this.top + by);
    else if (by < 0) this.set((this.terrain.highestAround(this.view.columnAt()) ?? this.#range.max) + by);
  }

  #readField() {
    const text = this.#field.value;
    try {
      this.set(/^\s*(all)?\s*$/i.test(text) ? undefined : readNumber("The height", text, this.#range));
    } catch (error) {
      complain(error);
      this.set(this.top);
    }
  }
}
