// Polls the server, and says whether it answers.

import { part, setText, sleep } from "./dom.js";

/** An answer that takes longer counts as lost contact, as from a server that is frozen. */
const SILENCE_MS = 3000;
const RETRY_MS = 1000;

let lastAnswer = new Date();

/** @param {boolean} isLive */
function show(isLive) {
  if (isLive) lastAnswer = new Date();
  document.body.classList.toggle("lost", !isLive);
  part("connection").className = isLive ? "good" : "bad";
  setText(part("connection"), isLive ? "Live" : "No contact");
  part("no-contact").hidden = isLive;
  if (!isLive) setText(part("no-contact-since"), lastAnswer.toLocaleTimeString());
}

/**
 * The answer to a request that shows whether the server is there.
 * @template T
 * @param {Promise<T>} request
 */
export async function watched(request) {
  const timer = setTimeout(() => show(false), SILENCE_MS);
  try {
    const answer = await request;
    show(true);
    return answer;
  } catch (error) {
    show(false);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Asks until there is an answer.
 * @template T
 * @param {() => Promise<T>} ask
 */
export async function persist(ask) {
  for (;;) {
    const answer = await ask().catch(() => undefined);
    if (answer !== undefined) return answer;
    await sleep(RETRY_MS);
  }
}

/**
 * Asks again and again while the tab is in sight, and hands on each answer.
 * @template T
 * @param {number} pauseMs
 * @param {() => Promise<T>} ask
 * @param {(answer: T) => void} use
 */
export async function poll(pauseMs, ask, use) {
  for (; ; await sleep(pauseMs)) {
    if (!document.hidden) await persist(ask).then(use).catch(reportError);
  }
}
