// The part of the world that the canvas shows.

const MIN_SCALE = 1.25;
const MAX_SCALE = 48;

export class View {
  x = 0;
  z = 0;
  /** Pixels to a block. */
  scale = 7;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./types.js").World} world
   */
  constructor(canvas, world) {
    this.canvas = canvas;
    this.world = world;
    this.goHome();
  }

  goHome() {
    this.moveTo(this.world.home[0] + 0.5, this.world.home[2] + 0.5, 7);
  }

  /**
   * @param {number} x
   * @param {number} z
   * @param {number} scale
   */
  moveTo(x, z, scale) {
    const [x1, , z1, x2, , z2] = this.world.bounds;
    this.x = Math.min(Math.max(x, x1), x2 + 1);
    this.z = Math.min(Math.max(z, z1), z2 + 1);
    this.scale = Math.min(Math.max(scale, MIN_SCALE), MAX_SCALE);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.moveTo(this.x + right / this.scale, this.z + down / this.scale, this.scale);
  }

  /**
   * The place under the given pixel stays there.
   * @param {number} factor
   */
  zoom(factor, left = this.canvas.clientWidth / 2, top = this.canvas.clientHeight / 2) {
    const [x, z] = this.toWorld(left, top);
    this.moveTo(this.x, this.z, this.scale * factor);
    const [movedX, movedZ] = this.toWorld(left, top);
    this.moveTo(this.x + x - movedX, this.z + z - movedZ, this.scale);
  }

  /** @param {import("./types.js").Point} point */
  centreOn([x, , z]) {
    this.moveTo(x, z, this.scale);
  }

  /**
   * The column under a pixel, or in the middle.
   * @returns {import("./types.js").Column}
   */
  columnAt(left = this.canvas.clientWidth / 2, top = this.canvas.clientHeight / 2) {
    const [x, z] = this.toWorld(left, top);
    return [Math.floor(x), Math.floor(z)];
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {[number, number]}
   */
  toWorld(left, top) {
    const { clientWidth, clientHeight } = this.canvas;
    return [this.x + (left - clientWidth / 2) / this.scale, this.z + (top - clientHeight / 2) / this.scale];
  }

  /**
   * Sizes are read from the canvas's attributes, since this runs for every waypoint.
   * @param {import("./types.js").Point} point
   * @returns {[number, number]}
   */
  toScreen([x, , z]) {
    const half = 0.5 / devicePixelRatio;
    return [
      (x - this.x) * this.scale + this.canvas.width * half,
      (z - this.z) * this.scale + this.canvas.height * half,
    ];
  }

  /** What is in sight, and `margin` blocks more, within the world. */
  area(margin = 0) {
    const [[left, top], [right, bottom]] = [
      this.toWorld(0, 0),
      this.toWorld(this.canvas.clientWidth, this.canvas.clientHeight),
    ];
    const [x1, , z1, x2, , z2] = this.world.bounds;
    return {
      x1: Math.floor(Math.max(left, x1) - margin),
      z1: Math.floor(Math.max(top, z1) - margin),
      x2: Math.floor(Math.min(right, x2) + margin),
      z2: Math.floor(Math.min(bottom, z2) + margin),
    };
  }

  /**
   * Adds a line through the points to the context's path.
   * @param {CanvasRenderingContext2D} context
   * @param {import("./types.js").Point[]} points
   */
  trace(context, points) {
    for (const [index, point] of points.entries()) {
      context[index === 0 ? "moveTo" : "lineTo"](...this.toScreen(point));
    }
  }
}
