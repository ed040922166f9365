// The layer of the map that shows where the last minute's searches began, by their cost or their failures.

import { get } from "./api.js";
import { INK, mix } from "./colours.js";
import { poll } from "./contact.js";
import { amount, find, part, setText } from "./dom.js";

/** @import {Place} from "./types.js" */

/** @type {Record<string, {measure: (place: Place) => number, unit: string}>} */
const LAYERS = {
  time: { measure: ({ seconds }) => seconds * 1000, unit: "ms" },
  failures: { measure: ({ searched, found }) => searched - found, unit: "without a path" },
  shed: { measure: ({ dropped }) => dropped, unit: "shed" },
};
const POLL_MS = 2000;
/** A place that is narrower than this many pixels has no label. */
const LABEL_ROOM = 110;

export class Places {
  #choice = find("layer", HTMLSelectElement);
  /** @type {{size: number, places: Place[]}} */
  #costs = { size: 0, places: [] };
  /** @type {{text: string, left: number, top: number}[]} */
  #labels = [];

  constructor() {
    const refresh = async () => (this.#choice.value ? await get("places") : this.#costs);
    const keep = (/** @type {{size: number, places: Place[]}} */ costs) => (this.#costs = costs);
    poll(POLL_MS, refresh, keep);
    // If this fails, the next poll tries again.
    this.#choice.addEventListener("change", () => refresh().then(keep, () => {}));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   */
  draw(context, view) {
    this.#labels = [];
    part("layer-scale").hidden = !this.#choice.value;
    if (!this.#choice.value) return;
    const [{ measure, unit }, { size, places }] = [LAYERS[this.#choice.value], this.#costs];
    const [most, side] = [Math.max(0, ...places.map(measure)), size * view.scale];
    setText(part("layer-most"), `${amount(most)} ${unit}`);
    const { x1, z1, x2, z2 } = view.area(size);
    for (const place of places.filter(({ x, z }) => x >= x1 && x <= x2 && z >= z1 && z <= z2)) {
      const value = measure(place);
      if (value === 0) continue;
      const [share, [left, top]] = [Math.sqrt(value / most), view.toScreen([place.x, 0, place.z])];
      context.fillStyle = `rgb(${mix([255, 200, 87], [235, 20, 90], share).join(" ")} / ${0.1 + 0.45 * share})`;
      context.fillRect(left + 1, top + 1, side - 2, side - 2);
      if (side >= LABEL_ROOM) this.#labels.push({ text: `${amount(value)} ${unit}`, left, top });
    }
  }

  /** @param {CanvasRenderingContext2D} context Gets the figures of the places that `draw` has shaded. */
  drawLabels(context) {
    Object.assign(context, {
      font: "bold 11px Inter, system-ui, sans-serif",
      textAlign: "left",
    });
    for (const { text, left, top } of this.#labels) {
      Object.assign(context, { fillStyle: INK }).fillRect(left + 3, top + 3, context.measureText(text).width + 8, 18);
      Object.assign(context, { fillStyle: "#fff" }).fillText(text, left + 7, top + 16);
    }
  }
}
