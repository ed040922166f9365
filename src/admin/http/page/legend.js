// Names the colours of the most common creatures in sight, and those of the passages. Says if some are not drawn.

import { creatureColour, family } from "./colours.js";
import { dot, make, part, setText, styled, whole } from "./dom.js";
import { PASSAGES } from "./passages.js";

const MAX_FAMILIES = 9;

/** @param {{count: number}[]} kinds */
export const headcount = (kinds) => kinds.reduce((sum, { count }) => sum + count, 0);

/**
 * @param {import("./types.js").Frame} frame
 * @param {import("./types.js").Passage[]} passages
 */
export function showLegend({ entities, left_out }, passages) {
  const inSight = [...entities.map(({ code }) => ({ code, count: 1 })), ...left_out];
  part("thinned").hidden = left_out.length === 0;
  setText(
    part("thinned"),
    `${whole(entities.length)} of ${whole(headcount(inSight))} are drawn. Zoom in for the rest.`,
  );

  const groups = Map.groupBy(inSight, ({ code }) => family(code));
  const families = [...groups].map(([name, kinds]) => ({ name, count: headcount(kinds) }));
  const largest = families.sort((a, b) => b.count - a.count).slice(0, MAX_FAMILIES);
  const creatures = largest
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, count }) =>
      make("li", dot(creatureColour(name)), make("span", name), styled("span", "quiet", whole(count))),
    );
  const kinds = Object.entries(PASSAGES)
    .filter(([name]) => passages.some(({ kind }) => kind === name))
    .map(([name, { colour }]) => styled("li", "passage", dot(colour), make("span", name)));
  part("legend").replaceChildren(...creatures, ...kinds);
}
