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
  #reach = new Path2D();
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
    this.#reach = new Path2D();
    for (const [x, , z] of answer.stances ?? [])
      this.#reach.rect(Math.floor(x) - from[0], Math.floor(z) - from[2], 1, 1);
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
      Object.assign(context, { fillStyle: "#ffd86b66" }).fill(this.#reach);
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
