// How the last minute's tasks ended: what was shed and why, what was cancelled, and what the searches found.

import { make, part, styled, whole } from "./dom.js";

const DROPS = {
  overflow: "The queue was full",
  over_share: "A mod had more than its share",
  stale: "They waited too long",
  far: "Far from players, under pressure",
  owner_gone: "Their creature was gone",
};
const OUTCOMES = {
  found: "Found a path",
  unreachable: "There was no way",
  "search-limit": "Gave up at the searchDepth",
  "start-blocked": "No footing at the start",
  unloaded: "The land was not loaded",
};

/**
 * @param {string} words
 * @param {number} count
 */
function line(words, count, remark = "") {
  const figure = make("dd", styled("span", "quiet", remark), whole(count));
  return styled("div", count ? "" : "quiet", make("dt", words), figure);
}

/** @param {import("./types.js").LastMinute} minute */
export function showEndings({ tasks, top }) {
  /** @type {(words: string, count: (tally: import("./types.js").Tally) => number) => HTMLElement} */
  const blamed = (words, count) => {
    const mostly = top.mods.find((mod) => count(mod) > count(tasks) / 2)?.mod;
    return line(words, count(tasks), mostly ? `mostly ${mostly}` : "");
  };
  const drops = Object.entries(DROPS).map(([reason, words]) => blamed(words, ({ drops }) => drops[reason]));
  const cancelled = blamed("Cancelled by who asked", (tally) => tally.cancelled);
  part("shed").replaceChildren(...drops, cancelled);
  const outcomes = Object.entries(OUTCOMES).map(([outcome, words]) => line(words, tasks.outcomes[outcome]));
  part("outcomes").replaceChildren(...outcomes, line("Panicked", tasks.failed));
}
