// Reads numbers from text fields. A field of the type `number` would drop the k of 2k without a word,
// and change under the wheel.

/** @typedef {{min: number, max: number, isWhole?: boolean}} Range */

/** @param {Range} range Gives, for example, "a number from 0.01 to 8". */
export function describeRange({ min, max, isWhole }) {
  const bounds = max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`;
  return `a ${isWhole ? "whole " : ""}number ${bounds}`;
}

/**
 * Throws an error that names the field and its range.
 * @param {string} name
 * @param {string} typed
 * @param {Range} range
 */
export function readNumber(name, typed, range) {
  // Many keypads have only a decimal comma. One before three digits could mean thousands, and is refused.
  const text = typed.trim().replace(/,(?=\d\d?$)/, ".");
  const value = (range.isWhole ? /^-?\d+$/ : /^-?(\d+\.?\d*|\.\d+)$/).test(text) ? Number(text) : Number.NaN;
  if (value >= range.min && value <= range.max) return value;
  throw new Error(`${name} must be ${describeRange(range)}${text && `, not ${typed.trim().slice(0, 40)}`}.`);
}
