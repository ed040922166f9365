// What the pointer and the keys do on the map.

import { post } from "./api.js";
import { complain, find, part, shortCode } from "./dom.js";

/** @typedef {import("./api.js").Point} Point */

/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 5;
/** @type {Record<string, [number, number]>} */
const PANS = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };

export class Tools {
  /** @type {{left: number, top: number, isDrag: boolean, paints: boolean} | undefined} */
  #press;
  /** @type {Map<string, [number, number]>} The columns of the stroke that is being drawn. */
  #stroke = new Map();
  /** @type {[number, number] | undefined} */
  #hover;

  /**
   * @param {import("./view.js").View} view
   * @param {import("./terrain.js").Terrain} terrain
   * @param {import("./creatures.js").Creatures} creatures
   * @param {import("./probe.js").Probe} probe
   */
  constructor(view, terrain, creatures, probe) {
    this.view = view;
    this.terrain = terrain;
    this.creatures = creatures;
    this.probe = probe;
    const { canvas } = view;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointerleave", () => (this.#hover = undefined));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("keydown", (event) => this.#key(event.key));
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        view.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)), event.offsetX, event.offsetY);
      },
      { passive: false },
    );
    part("zoom-in").addEventListener("click", () => this.#key("+"));
    part("zoom-out").addEventListener("click", () => this.#key("-"));
    part("home").addEventListener("click", () => view.goHome());
    part("creature").addEventListener("change", () => probe.refresh());
    part("tools").addEventListener("submit", (event) => event.preventDefault());
    part("tools").addEventListener("change", () => this.#showOptions());
    this.#showOptions();
  }

  get #tool() {
    return String(new FormData(find("tools", HTMLFormElement)).get("tool"));
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const { scale } = this.view;
    Object.assign(context, { fillStyle: "#ffffff99", strokeStyle: "#fff", lineWidth: 1 });
    for (const [x, z] of this.#stroke.values()) context.fillRect(...this.view.toScreen([x, 0, z]), scale, scale);
    if (this.#hover) context.strokeRect(...this.view.toScreen([this.#hover[0], 0, this.#hover[1]]), scale, scale);
    const column = this.#hover && this.terrain.column(...this.#hover);
    const text =
      this.#hover && column
        ? `${this.#hover[0]}, ${column.height - 1}, ${this.#hover[1]} · ${shortCode(column.code)}`
        : "";
    if (part("pointer").textContent !== text) part("pointer").textContent = text;
  }

  #showOptions() {
    part("creature").hidden = !["path", "reach"].includes(this.#tool);
    part("block").hidden = part("wall-height").hidden = this.#tool !== "wall";
  }

  /** @param {string} key */
  #key(key) {
    if (Object.hasOwn(PANS, key)) this.view.pan(...PANS[key]);
    else if (key === "+" || key === "=") this.view.zoom(1.5);
    else if (key === "-") this.view.zoom(1 / 1.5);
    else if (key === "Escape") this.probe.clear();
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  #columnUnder(event) {
    const [x, z] = this.view.toWorld(event.offsetX, event.offsetY);
    return [Math.floor(x), Math.floor(z)];
  }

  /** @param {PointerEvent} event */
  #down(event) {
    this.view.canvas.setPointerCapture(event.pointerId);
    const paints = event.button === 0 && ["wall", "dig"].includes(this.#tool);
    this.#press = { left: event.offsetX, top: event.offsetY, isDrag: event.button !== 0, paints };
    this.#hover = this.#columnUnder(event);
    if (paints) this.#stroke.set(this.#hover.join(), this.#hover);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [press, target] = [this.#press, this.#columnUnder(event)];
    if (press?.paints) {
      // Along one axis at a time, so that nothing slips through a wall's corners.
      for (let [x, z] = this.#hover ?? target; x !== target[0] || z !== target[1]; ) {
        if (Math.abs(target[0] - x) > Math.abs(target[1] - z)) x += Math.sign(target[0] - x);
        else z += Math.sign(target[1] - z);
        this.#stroke.set(`${x},${z}`, [x, z]);
      }
    } else if (press) {
      press.isDrag ||= Math.hypot(event.offsetX - press.left, event.offsetY - press.top) > CLICK_SLACK;
      if (press.isDrag) {
        this.view.pan(press.left - event.offsetX, press.top - event.offsetY);
        Object.assign(press, { left: event.offsetX, top: event.offsetY });
      }
    }
    this.#hover = target;
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    this.#press = undefined;
    if (press?.paints) this.#build().catch(complain);
    else if (press && !press.isDrag) this.#click(event);
  }

  /** @param {PointerEvent} event */
  #click(event) {
    if (this.#tool === "inspect") return this.creatures.select(this.view, event.offsetX, event.offsetY);
    const [x, z] = this.#columnUnder(event);
    const column = this.terrain.column(x, z);
    if (!column) return complain("No land is loaded there.");
    /** @type {Point} */
    const cell = [x, column.height + Math.max(0, column.water - 1), z];
    return this.#tool === "path" ? this.probe.pathThrough(cell) : this.probe.reachFrom(cell);
  }

  async #build() {
    const isWall = this.#tool === "wall";
    const block = isWall ? find("block", HTMLInputElement).value.trim() : "air";
    const edits = [...this.#stroke.values()].flatMap(([x, z]) => {
      const column = this.terrain.column(x, z);
      if (!column) return [];
      if (!isWall) return [{ at: [x, column.height - 1, z], block }];
      const length = column.water + Number(find("wall-height", HTMLSelectElement).value);
      return Array.from({ length }, (_, up) => ({ at: [x, column.height + up, z], block }));
    });
    this.#stroke.clear();
    await post(
      "blocks",
      edits.filter(({ at }) => at[1] <= this.view.world.bounds[4]),
    );
    this.probe.refresh();
  }
}
