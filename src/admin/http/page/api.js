// The server's routes, and the token that its POSTs need.

import { find, part } from "./dom.js";

/**
 * @typedef {[number, number, number]} Point
 * @typedef {{code: string, width: number, player: boolean}} CreatureType
 * @typedef {{bounds: [...Point, ...Point], home: Point, creatures: CreatureType[], blocks: string[], mods: string[]}} World
 * @typedef {{id: number, code: string, position: Point, task: string, health: number, waypoints: Point[]}} Entity
 * @typedef {{entities: Entity[], why: string | null, revision: number, changed_tiles: [number, number][] | null}} Frame
 * @typedef {{
 *   seconds: number, ticks: number, entities: number, rss_mb: number,
 *   tick_ms: {p99: number},
 *   config: {Performance: {Pathfinding: Record<string, number | boolean>}},
 *   load: {name: string, busy_seconds: number}[],
 *   pathfinding: {searched: number, queued: number, latency_ms: {p50: number}, dropped: Record<string, number>},
 * }} Status
 */

const KEY = "stratum-host-token";
const dialog = find("token-dialog", HTMLDialogElement);

/** @param {string | null} token */
function keepToken(token) {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
  part("unlock").hidden = Boolean(token);
}

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

async function askForToken() {
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

/**
 * @param {string} route
 * @param {RequestInit} request
 */
async function send(route, request) {
  const token = sessionStorage.getItem(KEY);
  const headers = token && request.method === "POST" ? { Authorization: `Bearer ${token}` } : undefined;
  // `origin` drops a user and a password from the address, which fetch would refuse.
  const url = new URL(`api/${route}`, location.origin + location.pathname);
  const response = await fetch(url, { ...request, headers });
  const answer = await response.json();
  if (response.status === 401) {
    keepToken(null);
    throw new Error("That is not the server's token.");
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @param {string} route
 * @param {Record<string, number | undefined>} query
 */
export function get(route, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return send(`${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`, {});
}

/**
 * @param {string} route
 * @param {unknown} body
 */
export async function post(route, body) {
  if (!hasToken()) await askForToken();
  if (!hasToken()) throw new Error("That needs the token.");
  return send(route, { method: "POST", body: JSON.stringify(body) });
}

/**
 * @param {string} line
 * @returns {Promise<string>}
 */
export async function command(line) {
  const { ok, output } = await post("command", { line });
  if (!ok) throw new Error(output);
  return output;
}

keepToken(sessionStorage.getItem(KEY));
part("unlock").addEventListener("click", askForToken);
part("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = find("token", HTMLInputElement);
  keepToken(field.value.trim().replace(/[^ -~]/g, ""));
  field.value = "";
  dialog.close();
});
