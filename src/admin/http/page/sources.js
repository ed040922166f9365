// Who asked for paths in the last minute. A row selects its creatures on the map.

import { amount, button, find, make, part, setText, shortCode, whole } from "./dom.js";
import { Rows } from "./rows.js";

/**
 * @import {Entity, Kind, LastMinute, Source} from "./types.js"
 * @typedef {{name: (source: Source) => string} & (
 *   {hasKind: (source: Source, kind: Kind) => boolean} | {has: (source: Source, entity: Entity) => boolean}
 * )} Grouping
 */

/** @type {Record<string, Grouping>} By their names in the status. */
const GROUPINGS = {
  mods: {
    name: ({ mod }) => mod ?? "no mod",
    hasKind: ({ creatures }, { code }) => creatures?.includes(code) ?? false,
  },
  creatures: {
    name: ({ creature }) => shortCode(creature ?? ""),
    hasKind: ({ creature }, { code }) => creature === code,
  },
  tasks: {
    name: ({ mod, task }) => (mod ? `${task} (${mod})` : `${task}`),
    hasKind: (source, { code, task }) => source.task === task && (source.creatures?.includes(code) ?? false),
  },
  places: {
    name: ({ x, z }) => `x ${x}, z ${z}`,
    has: ({ x = 0, z = 0, size = 0 }, { position: [east, , south] }) =>
      east >= x && east < x + size && south >= z && south < z + size,
  },
  entities: {
    name: ({ creature, entity }) => `#${entity} ${shortCode(creature ?? "")}`,
    has: ({ entity }, { id }) => entity === id,
  },
};

/** @type {(part: number, all: number) => string} */
const percent = (part, all) => `${whole(all > 0 ? (100 * part) / all : 0)}%`;

/** @type {(grouping: Grouping, source: Source) => import("./selection.js").Group} */
function groupOf(grouping, source) {
  if ("has" in grouping) return { has: (entity) => grouping.has(source, entity) };
  const hasKind = (/** @type {Kind} */ kind) => grouping.hasKind(source, kind);
  return { has: hasKind, hasKind };
}

export class Sources {
  #choice = find("grouping", HTMLSelectElement);
  /** @type {LastMinute | undefined} */
  #minute;
  /** @type {Rows<Source>} */
  #rows = new Rows(
    part("sources"),
    (source) => `${this.#choice.value} ${source.mod} ${this.#grouping.name(source)}`,
    () => this.#makeRow(this.#grouping),
  );

  /** @param {import("./selection.js").Selection} selection */
  constructor(selection) {
    this.selection = selection;
    this.#choice.addEventListener("change", () => this.#minute && this.update(this.#minute));
  }

  get #grouping() {
    return GROUPINGS[this.#choice.value];
  }

  /** @param {LastMinute} minute */
  update(minute) {
    this.#minute = minute;
    this.#rows.update(minute.top[this.#choice.value]);
  }

  /** @param {Grouping} grouping */
  #makeRow(grouping) {
    /** @type {Source} */
    let shown;
    const name = button("", () => {
      if (shown.entity !== undefined) this.selection.select(shown.entity);
      else this.selection.selectGroup(grouping.name(shown), groupOf(grouping, shown), shown.at);
    });
    const cells = Array.from({ length: 6 }, () => make("td"));
    const element = make("tr", Object.assign(make("th", name), { scope: "row" }), ...cells);
    const show = (/** @type {Source} */ source) => {
      shown = source;
      const { seconds, submitted, searched, found, cancelled, dropped, mean_latency_ms } = source;
      const share = percent(seconds, this.#minute?.tasks.seconds ?? 0);
      const latency = searched > 0 ? `${amount(mean_latency_ms)} ms` : "–";
      const texts = [share, ...[submitted, searched - found, cancelled, dropped].map(whole), latency];
      for (const [index, cell] of cells.entries()) setText(cell, texts[index]);
      setText(name, grouping.name(source));
      name.title = `${grouping.name(source)}: ${amount(seconds * 1000)} ms of searching`;
      element.style.setProperty("--share", share);
    };
    return { element, show };
  }
}
