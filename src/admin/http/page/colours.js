// Colours, chosen by the words in a code, so that any mod's blocks and creatures get one.

/** @typedef {[number, number, number]} Rgb */

export const INK = "#10161b";
export const ACCENT = "#ffc857";
export const GOOD = "#6fd6a8";
export const BAD = "#ff7a70";
export const BLUE = "#63b3ff";
export const VIOLET = "#c792ff";
export const QUIET = "#93a3b1";

/** @type {[RegExp, Rgb][]} The first match counts. */
const BLOCKS = [
  [/lava|fire|magma/, [240, 110, 40]],
  [/snow|\bice|_ice|lakeice|chalk|quartz/, [222, 228, 232]],
  [/fence|gate|ladder/, [112, 80, 50]],
  [/door|plank|thatch|hay|crate|chest|barrel/, [184, 142, 92]],
  [/log|wood/, [100, 76, 52]],
  [/brick|shingle|clay|terracotta/, [168, 102, 84]],
  [/cobble|drystone/, [158, 158, 160]],
  [/sand/, [212, 196, 146]],
  [/gravel|path/, [158, 150, 136]],
  [/soil.*none|dirt|farmland|mud|peat|podzol/, [128, 100, 72]],
  [/soil|grass|moss|forestfloor/, [108, 150, 80]],
  [/rock|stone|ore|slate|granite|andesite|diorite|basalt/, [130, 134, 138]],
  [/oak|spruce|birch|jungle|acacia/, [170, 132, 86]],
];

/** @type {Record<string, string>} */
const CREATURES = {
  wolf: "#ff6b62",
  drifter: "#c792ff",
  bear: "#ff9d4d",
  sheep: "#f6f3ea",
  chicken: "#ffe98a",
  hare: "#ffb3d1",
  villager: "#6fe3d2",
  player: "#63b3ff",
};

/** @param {string} text */
const hash = (text) => [...text].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) >>> 0, 7);

/**
 * @param {string} code
 * @returns {Rgb}
 */
export function blockColour(code) {
  const name = code.slice(code.indexOf(":") + 1);
  const bits = hash(name.split("-")[0]);
  return (
    BLOCKS.find(([words]) => words.test(name))?.[1] ?? [
      115 + (bits & 63),
      110 + ((bits >> 6) & 63),
      105 + ((bits >> 12) & 63),
    ]
  );
}

/** @param {string} code */
export const family = (code) => code.slice(code.indexOf(":") + 1).split("-")[0];

/** @param {string} name A family. */
export const creatureColour = (name) =>
  Object.hasOwn(CREATURES, name) ? CREATURES[name] : `hsl(${hash(name) % 360} 85% 72%)`;

/**
 * @param {Rgb} from
 * @param {Rgb} to
 * @param {number} share
 */
export const mix = (from, to, share) =>
  /** @type {Rgb} */ (from.map((value, index) => value + (to[index] - value) * share));
