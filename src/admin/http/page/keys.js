// What the keys do on the map, and the buttons that do the same.

import { part } from "./dom.js";
import { dismiss } from "./messages.js";

const ZOOM = 1.5;
/** How far an arrow key pans with Shift, in pixels. */
const LEAP = 120;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {import("./tools.js").Tools} tools
 * @param {import("./gestures.js").Gestures} gestures
 */
export function listenToKeys(tools, gestures) {
  const { view, slice, edits, selection, probe } = tools;

  /** @type {Record<string, () => void>} */
  const actions = {
    Enter: () => tools.useAtMiddle(),
    " ": () => tools.useAtMiddle(),
    "+": () => view.zoom(ZOOM),
    "=": () => view.zoom(ZOOM),
    "-": () => view.zoom(1 / ZOOM),
    Home: () => view.goHome(),
    PageUp: () => slice.step(1),
    PageDown: () => slice.step(-1),
    n: () => selection.next(),
    N: () => selection.next(),
  };

  /** @param {KeyboardEvent} event Gives whether the key means something. */
  function onMap({ key, shiftKey }) {
    if (Object.hasOwn(ARROWS, key)) {
      const [[x, z], [east, south]] = [view.columnAt(), ARROWS[key]];
      const step = shiftKey ? Math.ceil(LEAP / view.scale) : 1;
      view.centreOn([x + east * step + 0.5, 0, z + south * step + 0.5]);
    } else if (/^[1-5]$/.test(key)) tools.choose(Number(key) - 1);
    else if (Object.hasOwn(actions, key)) actions[key]();
    else return false;
    return true;
  }

  view.canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !onMap(event)) return;
    event.preventDefault();
    tools.pointAtMiddle();
  });
  view.canvas.addEventListener("focus", () => view.canvas.matches(":focus-visible") && tools.pointAtMiddle());
  view.canvas.addEventListener("blur", () => tools.pointAt(undefined));

  addEventListener("keydown", (event) => {
    // These have their own Escape and their own undo.
    if (event.target instanceof Element && event.target.closest("dialog, input[type=text]")) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "z") edits.undo();
    if (event.key !== "Escape" || gestures.cancel()) return;
    dismiss();
    probe.clear();
    selection.clear();
  });

  part("zoom-in").addEventListener("click", actions["+"]);
  part("zoom-out").addEventListener("click", actions["-"]);
  part("home").addEventListener("click", actions.Home);
}
