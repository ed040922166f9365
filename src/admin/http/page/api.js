// The server's routes.

/** A request that takes longer is given up, so that its connection is free for the next. */
const READ_TIMEOUT_MS = 15_000;
/** The server itself waits up to 30 seconds for land. */
const WRITE_TIMEOUT_MS = 45_000;

/** The server did not answer. */
export class NoContact extends Error {}

export class WrongToken extends Error {}

/**
 * @param {string} route
 * @param {RequestInit} request
 */
async function send(route, request) {
  // `origin` drops a user and a password from the address, which fetch would refuse.
  const url = new URL(`api/${route}`, location.origin + location.pathname);
  const response = await fetch(url, request).catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (!response || answer === undefined) throw new NoContact("The server did not answer.");
  if (response.status === 401) throw new WrongToken("That is not the server's token.");
  // The position is in the request's JSON, which the operator never sees.
  if (!response.ok) throw new Error(String(answer.error).replace(/^body(:\d+)*: /, ""));
  return answer;
}

/**
 * @param {string} route
 * @param {Record<string, number | string | undefined>} query
 */
export function get(route, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return send(`${route}?${search}`, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
}

/**
 * @param {string} token
 * @param {string} route
 * @param {unknown} body
 * @param {AbortSignal[]} signals
 */
export function postWith(token, route, body, ...signals) {
  return send(route, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(WRITE_TIMEOUT_MS), ...signals]),
  });
}
