// A narrow screen shows one pane at a time. A wide one shows them all, whichever is chosen.

import { part } from "./dom.js";

const tabs = [...part("panes").querySelectorAll("button")];

/** @param {string} name */
export function showPane(name) {
  document.body.dataset.pane = name;
  for (const tab of tabs) tab.ariaPressed = String(tab.value === name);
}

for (const tab of tabs) tab.addEventListener("click", () => showPane(tab.value));
showPane("map");
