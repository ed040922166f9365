// The form that changes the body which Path and Reach try. An empty field leaves the creature's own value.

import { find, make, part } from "./dom.js";
import { describeRange, readNumber } from "./numbers.js";

/** @import {Range} from "./numbers.js" */

const ANY = { min: 0, max: Infinity };
const COST = { min: 0, max: 10_000 };

/** @type {[key: string, label: string, range: Range][]} The ranges are those of docs/movement.md. */
const NUMBERS = [
  ["width", "Width", { min: 0.01, max: 8 }],
  ["height", "Height", { min: 0.01, max: 32 }],
  ["step", "Step", ANY],
  ["fall", "Fall", ANY],
  ["jump", "Jump", { min: 0, max: 4, isWhole: true }],
  ["dive", "Dive", ANY],
  ["riseCost", "Rise cost", COST],
  ["dropCost", "Drop cost", COST],
  ["edgeCost", "Edge cost", COST],
];
const ABILITIES = { swims: "Swims", swimsUp: "Swims up", climbs: "Climbs", opensDoors: "Opens doors", flies: "Flies" };

const form = find("body-form", HTMLFormElement);
const numbers = NUMBERS.map(([key, label, range]) => {
  const own = { type: "text", inputMode: "decimal", placeholder: "its own", title: describeRange(range) };
  return { key, label, range, field: Object.assign(make("input"), own) };
});
const abilities = Object.entries(ABILITIES).map(([key, label]) => {
  const field = make("select", new Option("its own", ""), new Option("yes"), new Option("no"));
  return { key, label, field: Object.assign(field, { ariaLabel: label }) };
});
form.prepend(...[...numbers, ...abilities].map(({ label, field }) => make("label", label, field)));
form.addEventListener("submit", (event) => event.preventDefault());

/** @param {boolean} isOpen */
export function showBodyForm(isOpen) {
  part("body").hidden = !isOpen;
  part("body-toggle").ariaExpanded = String(isOpen);
}

part("body-toggle").addEventListener("click", () => showBodyForm(Boolean(part("body").hidden)));
part("body-close").addEventListener("click", () => showBodyForm(false));

/**
 * Reads a field, and marks it if that throws.
 * @template T
 * @param {HTMLInputElement} field
 * @param {(text: string) => T} read
 */
function checked(field, read) {
  field.ariaInvalid = "true";
  const value = field.value.trim() === "" ? undefined : read(field.value);
  field.ariaInvalid = null;
  return value;
}

/** @param {string} text Such as `sand-*=3, log-*=1`. */
function readBlockCosts(text) {
  const pairs = text.split(",").filter((pair) => pair.trim() !== "");
  const blocks = pairs.map((pair) => {
    const [, block, cost] = /^\s*(\S+?)\s*=([^=]*)$/.exec(pair) ?? [];
    if (!block) throw new Error(`Dear blocks takes pairs such as sand-*=3, not ${pair.trim()}.`);
    return { block, cost: readNumber(`The cost of ${block}`, cost, COST) };
  });
  return { blocks };
}

/** The keys of a request that describe the body. It throws at a field that is wrong. */
export function chosenBody() {
  /** @type {Record<string, unknown>} */
  const keys = {};
  for (const { key, label, range, field } of numbers) keys[key] = checked(field, (it) => readNumber(label, it, range));
  for (const { key, field } of abilities) keys[key] = field.value ? field.value === "yes" : undefined;
  keys.costs = checked(find("dear-blocks", HTMLInputElement), readBlockCosts);
  keys.smooth = find("smooth", HTMLInputElement).checked;
  return { ...keys, creature: find("creature", HTMLSelectElement).value || undefined };
}
