// The land: tiles of 64 × 64 columns, fetched as they come into sight and shaded once each.

import { get } from "./api.js";
import { blockColour, mix } from "./colours.js";

/**
 * @typedef {{palette: string[], block: number[], height: number[], water: number[], canopy: number[], cut: number[]}} Columns
 * @typedef {{columns?: Columns, picture?: OffscreenCanvas, isStale: boolean, isLoading: boolean}} Tile
 */

const SIDE = 64;
/** The server adds a rim of one column. */
const ROW = SIDE + 2;
const PIXELS = 4;
const MAX_FETCHES = 4;
const MAX_TILES = 900;

export class Terrain {
  /** @type {Map<string, Tile>} The one drawn longest ago comes first. */
  #tiles = new Map();
  #fetches = 0;
  /** @type {number | undefined} */
  #top;
  /** Some of the land in sight is not loaded. */
  hasGaps = false;

  /** @param {number | undefined} top */
  slice(top) {
    this.#top = top;
    this.expire(null);
  }

  /** @param {[number, number][] | null} changed `null` is all of them. */
  expire(changed) {
    const tiles = changed ? changed.map((at) => this.#tiles.get(at.join())) : this.#tiles.values();
    for (const tile of tiles) if (tile) tile.isStale = true;
  }

  /**
   * @param {number} x
   * @param {number} z
   */
  column(x, z) {
    const [tileX, tileZ] = [Math.floor(x / SIDE), Math.floor(z / SIDE)];
    const columns = this.#tiles.get(`${tileX},${tileZ}`)?.columns;
    const index = (z - tileZ * SIDE + 1) * ROW + x - tileX * SIDE + 1;
    if (!columns || columns.block[index] < 0) return undefined;
    return { code: columns.palette[columns.block[index]], height: columns.height[index], water: columns.water[index] };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   * @param {boolean} mayFetch
   */
  draw(context, view, mayFetch) {
    const { x1, z1, x2, z2 } = view.area();
    const places = [];
    for (let z = Math.floor(z1 / SIDE); z <= z2 / SIDE; z++) {
      for (let x = Math.floor(x1 / SIDE); x <= x2 / SIDE; x++) {
        places.push({ x, z, distance: Math.hypot((x + 0.5) * SIDE - view.x, (z + 0.5) * SIDE - view.z) });
      }
    }
    context.imageSmoothingEnabled = view.scale < PIXELS;
    this.hasGaps = false;
    for (const { x, z } of places.sort((a, b) => a.distance - b.distance)) {
      const tile = this.#touch(`${x},${z}`, Math.max(MAX_TILES, places.length));
      if (mayFetch && tile.isStale && !tile.isLoading && this.#fetches < MAX_FETCHES) this.#fetch(tile, x, z);
      this.hasGaps ||= tile.columns?.block.includes(-1) ?? false;
      const [left, top] = view.toScreen([x * SIDE, 0, z * SIDE]).map(Math.round);
      const [right, bottom] = view.toScreen([(x + 1) * SIDE, 0, (z + 1) * SIDE]).map(Math.round);
      if (tile.picture) context.drawImage(tile.picture, left, top, right - left, bottom - top);
    }
  }

  /**
   * @param {string} key
   * @param {number} room
   */
  #touch(key, room) {
    const tile = this.#tiles.get(key) ?? { isStale: true, isLoading: false };
    this.#tiles.delete(key);
    this.#tiles.set(key, tile);
    for (const oldest of this.#tiles.keys()) {
      if (this.#tiles.size <= room) break;
      this.#tiles.delete(oldest);
    }
    return tile;
  }

  /**
   * @param {Tile} tile
   * @param {number} x
   * @param {number} z
   */
  async #fetch(tile, x, z) {
    Object.assign(tile, { isStale: false, isLoading: true });
    this.#fetches++;
    try {
      /** @type {Columns} */
      const columns = await get("terrain", { x, z, top: this.#top });
      Object.assign(tile, { columns, picture: shade(columns) });
    } catch {
      // The header says when the server is away.
      tile.isStale = true;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    tile.isLoading = false;
    this.#fetches--;
  }
}

/**
 * Lit from the north-west.
 * @param {Columns} columns
 */
function shade({ palette, block, height, water, canopy, cut }) {
  const colours = palette.map(blockColour);
  const image = new ImageData(SIDE * PIXELS, SIDE * PIXELS);
  const level = (/** @type {number} */ index) => height[index] + Math.max(water[index], canopy[index]);
  for (let z = 0; z < SIDE; z++) {
    for (let x = 0; x < SIDE; x++) {
      const index = (z + 1) * ROW + x + 1;
      if (block[index] < 0) continue;
      const [west, north, east, south] = [-1, -ROW, 1, ROW].map((step) =>
        block[index + step] < 0 ? 0 : Math.max(-3, Math.min(3, level(index + step) - level(index))),
      );
      let colour = colours[block[index]];
      colour = mix(colour, [205, 200, 150], 0.1 + 0.1 * Math.sin(height[index] / 14 + 2));
      if (water[index]) colour = mix(colour, [34, 88, 138], Math.min(0.94, 0.6 + water[index] * 0.06));
      if (canopy[index]) colour = mix(colour, [48, 98, 58], 0.88);
      if (cut[index]) colour = mix(colour, [22, 27, 33], 0.82);
      const grain = water[index] ? 0 : ((Math.imul(index + 1, index + 0x9e3779b1) >>> 9) % 7) * 0.007;
      const altitude = Math.sin(height[index] / 9) * 0.11;
      const light = 0.92 + grain + altitude + (east + south - west - north) * 0.03;
      for (let row = 0; row < PIXELS; row++) {
        for (let across = 0; across < PIXELS; across++) {
          const shadow = Math.max(west - across, north - row, 0);
          const rim = (across === 0 && west < 0) || (row === 0 && north < 0) ? 0.08 : 0;
          const brightness = light + rim - (shadow > 0 ? 0.06 + shadow * 0.075 : 0);
          const at = ((z * PIXELS + row) * SIDE * PIXELS + x * PIXELS + across) * 4;
          for (let channel = 0; channel < 3; channel++) image.data[at + channel] = colour[channel] * brightness;
          image.data[at + 3] = 255;
        }
      }
    }
  }
  const picture = new OffscreenCanvas(image.width, image.height);
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture;
}
