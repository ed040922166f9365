// The chosen tool, and what it does at a place on the map.

import { showBodyForm } from "./body.js";
import { INK } from "./colours.js";
import { find, part, setText, shortCode } from "./dom.js";
import { complain } from "./messages.js";
import { seenBlock } from "./terrain.js";

/**
 * @import {Column, Point} from "./types.js"
 * @import {Pixel} from "./gestures.js"
 */

export class Tools {
  /** @type {Column[]} The columns of the stroke that is being drawn, in order. */
  #stroke = [];
  /** @type {Pixel | "middle" | undefined} The keyboard points at the middle. */
  #pointer;
  #form = find("tools", HTMLFormElement);
  /** Two clicks have to reach the probe in their order, however long their tiles take. */
  #lastClick = Promise.resolve();

  /**
   * @param {import("./slice.js").Slice} slice
   * @param {import("./selection.js").Selection} selection
   * @param {import("./probe.js").Probe} probe
   * @param {import("./edits.js").Edits} edits
   */
  constructor(slice, selection, probe, edits) {
    this.view = slice.view;
    this.terrain = slice.terrain;
    this.slice = slice;
    this.selection = selection;
    this.probe = probe;
    this.edits = edits;
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("change", () => this.#showOptions());
    this.#showOptions();
  }

  get #tool() {
    return String(new FormData(this.#form).get("tool"));
  }

  /** Whether a drag draws a stroke. Otherwise it pans. */
  get paints() {
    return ["wall", "dig"].includes(this.#tool);
  }

  /** @param {number} index */
  choose(index) {
    this.#form.querySelectorAll("input")[index].checked = true;
    this.#showOptions();
  }

  #showOptions() {
    const hasBody = ["path", "reach"].includes(this.#tool);
    part("creature").hidden = part("body-toggle").hidden = !hasBody;
    if (!hasBody) showBodyForm(false);
    part("block").hidden = part("wall-height").hidden = this.#tool !== "wall";
    part("undo").hidden = !this.paints;
  }

  /** @param {Pixel | undefined} pixel */
  pointAt(pixel) {
    this.#pointer = pixel;
  }

  pointAtMiddle() {
    this.#pointer = "middle";
  }

  useAtMiddle() {
    const { clientWidth, clientHeight } = this.view.canvas;
    this.useAt([clientWidth / 2, clientHeight / 2]);
  }

  /** @param {Pixel} pixel */
  useAt(pixel) {
    const [tool, column] = [this.#tool, this.view.columnAt(...pixel)];
    if (tool === "inspect") this.selection.selectAt(pixel);
    else if (this.paints) this.#paint([column]);
    else this.#lastClick = this.#lastClick.then(() => this.#probeAt(tool, column)).catch(complain);
  }

  /**
   * @param {string} tool
   * @param {Column} column
   */
  async #probeAt(tool, column) {
    const [{ x, z, height, water, passage }] = await this.terrain.fetchSurfaces([column]);
    const isDoorway = passage?.kind === "door" || passage?.kind === "gate";
    /** @type {Point} */
    const cell = [x, isDoorway ? passage.bottom : height + Math.max(0, water - 1), z];
    if (tool === "path") this.probe.pathThrough(cell);
    else this.probe.reachFrom(cell);
  }

  /** @param {Pixel} pixel It goes along one axis at a time, so that nothing slips through a wall's corners. */
  extendStroke(pixel) {
    const target = this.view.columnAt(...pixel);
    if (this.#stroke.length === 0) this.#stroke.push(target);
    for (let [x, z] = this.#stroke.at(-1) ?? target; x !== target[0] || z !== target[1]; ) {
      if (Math.abs(target[0] - x) > Math.abs(target[1] - z)) x += Math.sign(target[0] - x);
      else z += Math.sign(target[1] - z);
      this.#stroke.push([x, z]);
    }
  }

  endStroke() {
    if (this.paints) this.#paint([...new Map(this.#stroke.map((column) => [column.join(), column])).values()]);
    this.dropStroke();
  }

  dropStroke() {
    this.#stroke = [];
  }

  /** @param {Column[]} columns */
  #paint(columns) {
    if (this.#tool === "wall") this.edits.build(columns);
    else this.edits.dig(columns);
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const { view } = this;
    context.fillStyle = "#ffffff99";
    for (const [x, z] of this.#stroke) context.fillRect(...view.toScreen([x, 0, z]), view.scale, view.scale);

    const column = this.#pointer === "middle" ? view.columnAt() : this.#pointer && view.columnAt(...this.#pointer);
    if (column) {
      context.beginPath();
      context.rect(...view.toScreen([column[0], 0, column[1]]), view.scale, view.scale);
      Object.assign(context, { strokeStyle: INK, lineWidth: 3 }).stroke();
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke();
    }
    part("map-keys").hidden = part("crosshair").hidden = this.#pointer !== "middle";
    const surface = column && this.terrain.surface(column);
    const seen = surface && seenBlock(surface);
    setText(part("pointer"), seen ? `${surface.x}, ${seen.y}, ${surface.z} · ${shortCode(seen.code)}` : "");
  }
}
