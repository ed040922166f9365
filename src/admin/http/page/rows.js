// A list that is renewed with each poll. Its rows keep the focus, and stay put while a click is on its way.

import { setChildren } from "./dom.js";

/** The list stands still for this long after the pointer has moved over it. */
const HOLD_MS = 1200;

/**
 * @template T
 * @typedef {{element: HTMLElement, show: (item: T) => void}} Row
 */

/** @template T */
export class Rows {
  /** @type {Map<string, Row<T>>} */
  #rows = new Map();
  #heldUntil = 0;

  /**
   * @param {HTMLElement} parent
   * @param {(item: T) => string} keyOf Items with the same key share a row from one poll to the next.
   * @param {() => Row<T>} makeRow
   * @param {HTMLElement} area All that moves when the list changes.
   */
  constructor(parent, keyOf, makeRow, area = parent) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.makeRow = makeRow;
    const hold = () => (this.#heldUntil = performance.now() + HOLD_MS);
    area.addEventListener("pointermove", hold);
    area.addEventListener("pointerdown", hold);
    area.addEventListener("pointerleave", () => (this.#heldUntil = 0));
  }

  /** @param {T[]} items */
  update(items) {
    if (performance.now() < this.#heldUntil) return;
    const [before, focused] = [this.#rows, document.activeElement];
    this.#rows = new Map();
    for (const item of items) {
      let key = this.keyOf(item);
      while (this.#rows.has(key)) key += "+";
      const row = before.get(key) ?? this.makeRow();
      this.#rows.set(key, row);
      row.show(item);
    }
    const elements = [...this.#rows.values()].map(({ element }) => element);
    setChildren(this.parent, elements);
    if (focused instanceof HTMLElement && this.parent.contains(focused)) focused.focus({ preventScroll: true });
  }
}
