// A path or a reach that the operator is trying out. It is asked again when the land changes.

import { post } from "./api.js";
import { complain, find, part, shortCode, whole } from "./dom.js";

/**
 * @typedef {import("./api.js").Point} Point
 * @typedef {{outcome: string, cost?: number, expanded?: number, waypoints?: Point[], partial?: {waypoints: Point[]},
 *   reason?: string, obstacle?: {at: Point, reason: string}, stances?: Point[]}} Answer
 */

const ACCENT = "#ffc857";
const INK = "#10161b";
const MIN_PAUSE_MS = 250;

export class Probe {
  /** @type {{from: Point, to?: Point, isReach?: boolean} | undefined} */
  #question;
  /** @type {Answer | undefined} */
  #answer;
  /** The reached columns, relative to the start. */
  #reach = outline([], [0, 0, 0]);
  #isAsking = false;
  #isStale = false;

  /** @param {Point} cell The first click is the start, and the second the goal. */
  pathThrough(cell) {
    const open = this.#question && !this.#question.to && !this.#question.isReach ? this.#question : undefined;
    this.#pose(open ? { ...open, to: cell } : { from: cell });
  }

  /** @param {Point} cell */
  reachFrom(cell) {
    this.#pose({ from: cell, isReach: true });
  }

  clear() {
    this.#question = this.#answer = undefined;
    part("probe").hidden = true;
  }

  /** @param {{from: Point, to?: Point, isReach?: boolean}} question */
  #pose(question) {
    [this.#question, this.#answer] = [question, undefined];
    show(`From ${question.from.join(", ")}`, question.to || question.isReach ? "Searching…" : "Now click the goal.");
    this.refresh();
  }

  async refresh() {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale) {
      this.#isStale = false;
      const began = performance.now();
      await this.#ask().catch((error) => {
        this.clear();
        complain(error);
      });
      await new Promise((resolve) => setTimeout(resolve, Math.max(MIN_PAUSE_MS, 3 * (performance.now() - began))));
    }
    this.#isAsking = false;
  }

  async #ask() {
    const question = this.#question;
    if (!question || !(question.to || question.isReach)) return;
    const [{ from, to }, creature] = [question, find("creature", HTMLSelectElement).value];
    /** @type {Answer} */
    const answer = await (to
      ? post("path", { from, to, creature, explain: true, bestEffort: true })
      : post("reach", { from, creature }));
    if (question !== this.#question) return;
    this.#answer = answer;
    this.#reach = outline(answer.stances ?? [], from);
    show(`${shortCode(creature)}: ${answer.stances?.length ? "reach" : answer.outcome}`, describe(answer));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   */
  draw(context, view) {
    if (!this.#question) return;
    const [{ from, to }, answer] = [this.#question, this.#answer];
    if (answer?.stances) {
      context.save();
      context.translate(...view.toScreen(from));
      context.scale(view.scale, view.scale);
      Object.assign(context, { fillStyle: "#fff4d038" }).fill(this.#reach.area);
      Object.assign(context, { strokeStyle: ACCENT, lineWidth: 2 / view.scale }).stroke(this.#reach.edge);
      context.restore();
    }
    context.lineJoin = context.lineCap = "round";
    context.beginPath();
    view.trace(context, answer?.partial?.waypoints ?? answer?.waypoints ?? []);
    Object.assign(context, { strokeStyle: INK, lineWidth: 7 }).stroke();
    context.setLineDash(answer?.outcome === "found" ? [] : [2, 7]);
    Object.assign(context, { strokeStyle: ACCENT, lineWidth: 3.5 }).stroke();
    context.setLineDash([]);
    pin(context, view, from, "A", ACCENT);
    if (to) pin(context, view, to, "B", ACCENT);
    if (answer?.obstacle) pin(context, view, answer.obstacle.at, "!", "#ff7a70");
  }
}

/**
 * @param {Point[]} stances
 * @param {Point} origin
 */
function outline(stances, origin) {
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
 * @param {string} title
 * @param {string} text
 */
function show(title, text) {
  part("probe").hidden = false;
  part("probe-title").textContent = title;
  part("probe-text").textContent = text;
}

/** @param {Answer} answer */
function describe({ outcome, cost, expanded, waypoints, obstacle, reason, stances }) {
  if (stances?.length)
    return `${outcome === "found" ? "All" : "The nearest"} ${whole(stances.length)} places that it can get to.`;
  if (outcome !== "found") return obstacle?.reason ?? reason ?? "There is no path.";
  return `Cost ${cost?.toFixed(2)} over ${whole(waypoints?.length ?? 0)} waypoints, with ${whole(expanded ?? 0)} nodes expanded.`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./view.js").View} view
 * @param {Point} cell
 * @param {string} letter
 * @param {string} colour
 */
function pin(context, view, [x, y, z], letter, colour) {
  const [left, top] = view.toScreen([x + 0.5, y, z + 0.5]);
  context.beginPath();
  context.arc(left, top, 9, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour }).fill();
  Object.assign(context, { strokeStyle: INK, lineWidth: 2 }).stroke();
  Object.assign(context, { fillStyle: INK, font: "bold 11px Inter, system-ui, sans-serif", textAlign: "center" });
  context.fillText(letter, left, top + 4);
}
