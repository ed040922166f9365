// Draws routes, reached areas and pins on the map.

import { ACCENT, INK } from "./colours.js";

/** @import {Point, Route} from "./types.js" */

const JUMP = "#ff8a3d";
/** In pixels. */
const LABEL_SPACING = 60;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {Route} route
 * @param {boolean} isFound
 */
export function drawRoute(context, view, { waypoints = [], moves = [], corners }, isFound) {
  context.lineJoin = context.lineCap = "round";
  context.beginPath();
  view.trace(context, corners ?? waypoints);
  Object.assign(context, { strokeStyle: INK, lineWidth: 7 }).stroke();
  context.setLineDash(isFound ? [] : [2, 7]);
  Object.assign(context, { strokeStyle: ACCENT, lineWidth: 3.5 }).stroke();
  context.setLineDash([]);

  context.beginPath();
  for (const [step, move] of moves.entries()) {
    if (move === "jump") view.trace(context, waypoints.slice(step, step + 2));
  }
  Object.assign(context, { strokeStyle: JUMP, lineWidth: 5 }).stroke();
  if (moves.includes("fly")) writeHeights(context, view, corners ?? waypoints);
}

/**
 * A flight's height cannot be seen from above, so it is written along the way.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {Point[]} points
 */
function writeHeights(context, view, points) {
  const font = "bold 11px Inter, system-ui, sans-serif";
  Object.assign(context, { font, textAlign: "center", fillStyle: "#fff", strokeStyle: INK, lineWidth: 3 });
  let last = [-Infinity, 0];
  for (const point of points) {
    const [left, top] = view.toScreen(point);
    if (Math.hypot(left - last[0], top - last[1]) < LABEL_SPACING) continue;
    last = [left, top];
    context.strokeText(`y ${point[1]}`, left, top - 13);
    context.fillText(`y ${point[1]}`, left, top - 13);
  }
}

/**
 * @param {Point[]} stances
 * @param {Point} origin
 */
export function outline(stances, origin) {
  const places = stances.map(([x, , z]) => [Math.floor(x) - origin[0], Math.floor(z) - origin[2]]);
  const columns = new Map(places.map((place) => [place.join(), place]));
  const [area, edge] = [new Path2D(), new Path2D()];
  for (const [x, z] of columns.values()) {
    area.rect(x, z, 1, 1);
    for (const side of [0, 1]) {
      if (!columns.has(`${x + 2 * side - 1},${z}`)) edge.rect(x + side, z, 0, 1);
      if (!columns.has(`${x},${z + 2 * side - 1}`)) edge.rect(x, z + side, 1, 0);
    }
  }
  return { area, edge };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {Point} origin
 * @param {ReturnType<typeof outline>} reach
 */
export function drawReach(context, view, origin, { area, edge }) {
  context.save();
  context.translate(...view.toScreen(origin));
  context.scale(view.scale, view.scale);
  Object.assign(context, { fillStyle: "#fff4d038" }).fill(area);
  Object.assign(context, { strokeStyle: ACCENT, lineWidth: 2 / view.scale }).stroke(edge);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {Point} cell
 * @param {string} letter
 * @param {string} colour
 */
export function pin(context, view, [x, y, z], letter, colour) {
  const [left, top] = view.toScreen([x + 0.5, y, z + 0.5]);
  context.beginPath();
  context.arc(left, top, 9, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour }).fill();
  Object.assign(context, { strokeStyle: INK, lineWidth: 2 }).stroke();
  Object.assign(context, { fillStyle: INK, font: "bold 11px Inter, system-ui, sans-serif", textAlign: "center" });
  context.fillText(letter, left, top + 4);
}
