// Makes the picture of a tile from its columns.

import { blockColour, mix } from "./colours.js";

/** A tile's side, in columns. */
export const SIDE = 64;
/** The server adds a rim of one column. */
export const ROW = SIDE + 2;
/** The picture's pixels along a column. */
export const PIXELS = 4;

/**
 * Lit from the north-west.
 * @param {import("./types.js").TileColumns} columns
 */
export function shade({ palette, block, height, water, canopy, cut }) {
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
