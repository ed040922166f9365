// The token that every POST needs: asks for it, has the server check it, and keeps it for this tab.

import { postWith, WrongToken } from "./api.js";
import { find, part, wordsOf } from "./dom.js";

const KEY = "stratum-host-token";
const dialog = find("token-dialog", HTMLDialogElement);
const field = find("token", HTMLInputElement);

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

/** @param {string | null} token */
function keep(token) {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
  part("unlock").hidden = Boolean(token);
}

async function ask() {
  if (!dialog.open) {
    field.value = "";
    part("token-error").textContent = "";
    dialog.showModal();
  }
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

async function check() {
  const token = field.value.trim();
  part("token-error").textContent = "";
  try {
    // A header cannot carry other characters, and no token has any.
    if (/[^ -~]/.test(token)) throw new WrongToken("That is not the server's token.");
    await postWith(token, "token", {});
    if (dialog.open) keep(token);
    dialog.close();
  } catch (error) {
    part("token-error").textContent = wordsOf(error);
    field.select();
  }
}

/**
 * Asks for the token first if there is none.
 * @param {string} route
 * @param {unknown} body
 * @param {AbortSignal[]} signals
 */
export async function post(route, body, ...signals) {
  if (!hasToken()) await ask();
  const token = sessionStorage.getItem(KEY);
  if (!token) throw new Error("Nothing was done: that needs the token.");
  try {
    return await postWith(token, route, body, ...signals);
  } catch (error) {
    if (!(error instanceof WrongToken)) throw error;
    keep(null);
    throw new Error("Nothing was done: the server has another token now.");
  }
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

keep(sessionStorage.getItem(KEY));
part("unlock").addEventListener("click", ask);
part("token-cancel").addEventListener("click", () => dialog.close());
part("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
