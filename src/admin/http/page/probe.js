// A path or a reach that the operator is trying out. It is asked again when the land changes.

import { NoContact } from "./api.js";
import { chosenBody } from "./body.js";
import { ACCENT, BAD } from "./colours.js";
import { capitalised, part, setText, shortCode, whole, wordsOf } from "./dom.js";
import { drawReach, drawRoute, outline, pin } from "./marks.js";
import { hasToken, post } from "./token.js";

/**
 * @import {Answer, Point} from "./types.js"
 * @typedef {{from: Point, to?: Point, isReach?: boolean}} Question
 */

/** After an answer, a change of the land waits this long, so that a busy world does not keep a worker busy. */
const PAUSE_MS = { least: 250, most: 5000, timesTheSearch: 3 };

export class Probe {
  /** @type {Question | undefined} */
  #question;
  /** @type {Answer | undefined} */
  #answer;
  /** The reached columns, relative to the start. */
  #reach = outline([], [0, 0, 0]);
  /** @type {AbortController | undefined} The request on its way. */
  #request;
  #isStale = false;
  #pausedUntil = 0;

  constructor() {
    part("probe-close").addEventListener("click", () => this.clear());
    for (const id of ["creature", "body-form"]) part(id).addEventListener("change", () => this.#pose(this.#question));
  }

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
    this.#request?.abort();
    this.#question = this.#answer = this.#request = undefined;
    part("probe").hidden = true;
  }

  /** @param {boolean} hasChanged Whether the land has, since the last call. */
  followLand(hasChanged) {
    this.#isStale ||= hasChanged;
    const mayAsk = !this.#request && hasToken() && performance.now() >= this.#pausedUntil;
    if (this.#isStale && mayAsk && this.#answer && this.#question) this.#ask(this.#question);
  }

  /** @param {Question | undefined} question It replaces the one on its way, and waits for no pause. */
  #pose(question) {
    this.clear();
    this.#question = question;
    try {
      chosenBody();
    } catch (error) {
      return show("Check the body", wordsOf(error), true);
    }
    if (!question) return;
    const isWhole = question.to || question.isReach;
    show(`From ${question.from.join(", ")}`, isWhole ? "Searching…" : "Now choose the goal.");
    if (isWhole) this.#ask(question);
  }

  /** @param {Question} question */
  async #ask({ from, to }) {
    const [request, began] = [new AbortController(), performance.now()];
    [this.#request, this.#isStale] = [request, false];
    try {
      const body = chosenBody();
      /** @type {Answer} */
      const answer = await (to
        ? post("path", { from, to, ...body, explain: true, bestEffort: true }, request.signal)
        : post("reach", { from, ...body }, request.signal));
      if (request.signal.aborted) return;
      [this.#answer, this.#reach] = [answer, outline(answer.stances ?? [], from)];
      this.#isStale ||= answer.outcome === "dropped";
      const name = shortCode(body.creature ?? "body");
      show(`${name}: ${answer.stances?.length ? "reach" : answer.outcome}`, describe(answer));
    } catch (error) {
      if (request.signal.aborted) return;
      // An earlier answer stands until the server is back.
      if (error instanceof NoContact && this.#answer) this.#isStale = true;
      else show("No answer", wordsOf(error), true);
    }
    const { least, most, timesTheSearch } = PAUSE_MS;
    const pause = Math.min(most, Math.max(least, timesTheSearch * (performance.now() - began)));
    [this.#request, this.#pausedUntil] = [undefined, performance.now() + pause];
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   */
  drawShading(context, view) {
    if (this.#question && this.#answer?.stances) drawReach(context, view, this.#question.from, this.#reach);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./view.js").View} view
   */
  draw(context, view) {
    if (!this.#question) return;
    const [{ from, to }, answer] = [this.#question, this.#answer];
    if (answer) drawRoute(context, view, answer.partial ?? answer, answer.outcome === "found");
    pin(context, view, from, "A", ACCENT);
    if (to) pin(context, view, to, "B", ACCENT);
    if (answer?.obstacle) pin(context, view, answer.obstacle.at, "!", BAD);
  }
}

/**
 * @param {string} title
 * @param {string} text
 */
function show(title, text, isError = false) {
  part("probe").hidden = false;
  setText(part("probe-title"), title);
  setText(part("probe-text"), text);
  part("probe-text").className = isError ? "bad" : "";
}

/** @param {string[]} moves Gives, for example, " Moves: 12 walk, 1 jump.", or nothing for a plain walk. */
function countMoves(moves) {
  const counts = [...new Set(moves)].map((kind) => `${whole(moves.filter((move) => move === kind).length)} ${kind}`);
  return moves.every((move) => move === "walk") ? "" : ` Moves: ${counts.join(", ")}.`;
}

/** @param {Answer} answer */
function describe({ outcome, cost, expanded = 0, waypoints = [], moves = [], obstacle, reason, stances }) {
  if (stances?.length) {
    return `${outcome === "found" ? "All" : "The nearest"} ${whole(stances.length)} places that it can get to.`;
  }
  if (outcome !== "found") return `${capitalised(obstacle?.reason ?? reason ?? "there is no path")}.`;
  const path = `Cost ${cost?.toFixed(2)} over ${whole(waypoints.length)} waypoints`;
  return `${path}, with ${whole(expanded)} nodes expanded.${countMoves(moves)}`;
}
