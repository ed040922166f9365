// A short message above everything else.

import { part, wordsOf } from "./dom.js";

const SHOWN_MS = 10_000;
let timer = 0;

export function dismiss() {
  part("message").hidden = true;
}

/** @param {unknown} error */
export function complain(error) {
  // An error may begin with a path or a code, so its letters stay as they are.
  part("message-text").textContent = wordsOf(error);
  part("message").hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MS);
}

part("message-close").addEventListener("click", dismiss);
