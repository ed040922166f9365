// The land: tiles of 64 × 64 columns, fetched as they come into sight and shaded once each.

import { get } from "./api.js";
import { sleep } from "./dom.js";
import { drawPassages, MARK_SCALE } from "./passages.js";
import { PIXELS, ROW, SIDE, shade } from "./shading.js";

/**
 * @import {Column, Passage, TileColumns} from "./types.js"
 * @typedef {{columns?: TileColumns, picture?: OffscreenCanvas, hasGaps?: boolean, isStale: boolean, isLoading: boolean}} Tile
 * @typedef {{x: number, z: number, code: string, height: number, water: number, canopy: number, passage?: Passage}} Surface
 */

/** A browser opens six connections to a server, and the polls need theirs. */
const MAX_FETCHES = 3;
const MAX_TILES = 900;
const RETRY_MS = 1000;
/** In columns. */
const NEAR = 8;

/** @param {Column} column */
const tileOf = ([x, z]) => [Math.floor(x / SIDE), Math.floor(z / SIDE)];

/**
 * @param {TileColumns | undefined} tile
 * @param {Column} column
 * @returns {Surface | undefined}
 */
function surfaceIn(tile, [x, z]) {
  const [tileX, tileZ] = tileOf([x, z]);
  const index = (z - tileZ * SIDE + 1) * ROW + x - tileX * SIDE + 1;
  if (!tile || tile.block[index] < 0) return undefined;
  const [height, water, canopy] = [tile.height[index], tile.water[index], tile.canopy[index]];
  const passage = tile.passages.find(({ at }) => at[0] === x && at[2] === z);
  return { x, z, code: tile.palette[tile.block[index]], height, water, canopy, passage };
}

/** @param {Surface} surface The block that the map shows there. */
export function seenBlock({ code, height, canopy, passage }) {
  if (passage) return { y: passage.at[1], code: passage.code };
  return { y: height - 1 + canopy, code: canopy ? "leaves" : code };
}

export class Terrain {
  /** @type {Map<string, Tile>} The one drawn longest ago comes first. */
  #tiles = new Map();
  #fetches = 0;
  /** @type {number | undefined} */
  #top;
  /** Some of the land in sight is not loaded. */
  hasGaps = false;
  /** @type {Passage[]} Those that were drawn last. */
  passages = [];

  /** @param {number | undefined} top */
  slice(top) {
    if (top !== this.#top) this.expire(null);
    this.#top = top;
  }

  /** @param {Column[] | null} changed `null` is all of them. */
  expire(changed) {
    const tiles = changed ? changed.map((at) => this.#tiles.get(at.join())) : this.#tiles.values();
    for (const tile of tiles) if (tile) tile.isStale = true;
  }

  /** @param {Column} column As it is drawn, which may lag behind an edit or the slice. */
  surface(column) {
    return surfaceIn(this.#tiles.get(tileOf(column).join())?.columns, column);
  }

  /**
   * The loaded ones among some columns, as the server has them now.
   * @param {Column[]} columns
   */
  async fetchSurfaces(columns) {
    const surfaces = [];
    for (const inTile of Map.groupBy(columns, (column) => tileOf(column).join()).values()) {
      const [x, z] = tileOf(inTile[0]);
      const tile = await get("terrain", { x, z, top: this.#top });
      surfaces.push(...inTile.flatMap((column) => surfaceIn(tile, column) ?? []));
    }
    if (surfaces.length === 0) throw new Error("No land is loaded there.");
    return surfaces;
  }

  /** @param {Column} column Gives the y of the highest ground near it. */
  highestAround([x, z]) {
    const offsets = Array.from({ length: 2 * NEAR + 1 }, (_, index) => index - NEAR);
    const surfaces = offsets.flatMap((east) => offsets.flatMap((south) => this.surface([x + east, z + south]) ?? []));
    return surfaces.length ? Math.max(...surfaces.map(({ height }) => height - 1)) : undefined;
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
    const tiles = places
      .sort((a, b) => a.distance - b.distance)
      .map(({ x, z }) => {
        const tile = this.#touch(`${x},${z}`, Math.max(MAX_TILES, places.length));
        if (mayFetch && tile.isStale && !tile.isLoading && this.#fetches < MAX_FETCHES) this.#fetch(tile, x, z);
        const [left, top] = view.toScreen([x * SIDE, 0, z * SIDE]).map(Math.round);
        const [right, bottom] = view.toScreen([(x + 1) * SIDE, 0, (z + 1) * SIDE]).map(Math.round);
        if (tile.picture) context.drawImage(tile.picture, left, top, right - left, bottom - top);
        return tile;
      });
    this.hasGaps = tiles.some((tile) => tile.hasGaps);
    const passages = view.scale < MARK_SCALE ? [] : tiles.flatMap((tile) => tile.columns?.passages ?? []);
    this.passages = passages.filter(({ at: [x, , z] }) => x >= x1 && x <= x2 && z >= z1 && z <= z2);
    drawPassages(context, view, this.passages);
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
      /** @type {TileColumns} */
      const columns = await get("terrain", { x, z, top: this.#top });
      Object.assign(tile, { columns, picture: shade(columns), hasGaps: columns.block.includes(-1) });
    } catch {
      // The header says when the server is away.
      tile.isStale = true;
      await sleep(RETRY_MS);
    }
    tile.isLoading = false;
    this.#fetches--;
  }
}
