// Tells what the mouse and the fingers do on the map: a click, a stroke, a pan or a pinch.

/** @typedef {[number, number]} Pixel */

/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 6;

/** @type {(event: MouseEvent) => Pixel} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @type {(a: Pixel, b: Pixel) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Gestures {
  /** @type {Map<number, Pixel>} Where each pointer that is down was last. */
  #pointers = new Map();
  /** @type {"click" | "stroke" | "pan" | "none"} */
  #gesture = "none";

  /**
   * @param {import("./view.js").View} view
   * @param {import("./tools.js").Tools} tools
   */
  constructor(view, tools) {
    this.view = view;
    this.tools = tools;
    const { canvas } = view;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => {
      this.#pointers.delete(event.pointerId);
      this.cancel();
    });
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || tools.pointAt(undefined));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Drops the click or the stroke that has begun, and tells whether there was one. */
  cancel() {
    const hadBegun = this.#gesture === "click" || this.#gesture === "stroke";
    this.#gesture = "none";
    this.tools.dropStroke();
    return hadBegun;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    this.view.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixelOf(event));
    this.tools.pointAt(pixelOf(event));
    this.tools.dropStroke();
    if (this.#pointers.size > 1 || event.button !== 0) this.#gesture = "pan";
    else this.#gesture = this.tools.paints ? "stroke" : "click";
    if (this.#gesture === "stroke") this.tools.extendStroke(pixelOf(event));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), pixelOf(event)];
    this.tools.pointAt(to);
    if (!from || this.#gesture === "none") return;
    if (this.#gesture === "click" && distance(from, to) <= CLICK_SLACK) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    if (this.#gesture === "stroke") return this.tools.extendStroke(to);
    this.#gesture = "pan";
    if (other) this.#pinch(other, from, to);
    else this.view.pan(from[0] - to[0], from[1] - to[1]);
  }

  /**
   * @param {Pixel} other
   * @param {Pixel} from
   * @param {Pixel} to
   */
  #pinch(other, from, to) {
    this.view.pan((from[0] - to[0]) / 2, (from[1] - to[1]) / 2);
    const factor = Math.max(1, distance(other, to)) / Math.max(1, distance(other, from));
    this.view.zoom(factor, (other[0] + to[0]) / 2, (other[1] + to[1]) / 2);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    if (this.#gesture === "stroke") this.tools.endStroke();
    else if (this.#gesture === "click") this.tools.useAt(pixelOf(event));
    this.#gesture = "pan";
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.view.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)), ...pixelOf(event));
  }
}
