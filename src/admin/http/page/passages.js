// The symbols of doors, gates, trapdoors and ladders, which a block's colour would not tell from a wall.

import { INK } from "./colours.js";

/** Each is drawn in a square from 0 to 1. */
export const PASSAGES = {
  door: { colour: "#ff9f43", symbol: new Path2D("M.3 .8V.2H.7V.8Z M.57 .52h.02") },
  gate: { colour: "#ff8fd0", symbol: new Path2D("M.22 .22V.78 M.78 .22V.78 M.22 .7L.78 .3 M.22 .3L.78 .7") },
  trapdoor: { colour: "#d9e86c", symbol: new Path2D("M.25 .25H.75V.75H.25Z M.25 .5H.75") },
  ladder: { colour: "#5fe0f5", symbol: new Path2D("M.3 .15V.85 M.7 .15V.85 M.3 .33H.7 M.3 .67H.7") },
};

/** In pixels to a block: from which a passage is marked, and from which the mark has its symbol. */
export const MARK_SCALE = 3;
const SYMBOL_SCALE = 12;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {import("./types.js").Passage[]} passages
 */
export function drawPassages(context, view, passages) {
  for (const { kind, at } of passages) {
    context.save();
    context.translate(...view.toScreen(at));
    context.scale(view.scale, view.scale);
    Object.assign(context, { fillStyle: PASSAGES[kind].colour, strokeStyle: INK, lineWidth: 0.09, lineCap: "round" });
    context.fillRect(0, 0, 1, 1);
    context.strokeRect(0, 0, 1, 1);
    if (view.scale >= SYMBOL_SCALE) context.stroke(PASSAGES[kind].symbol);
    context.restore();
  }
}
