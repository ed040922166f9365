// The last minute of the queue, the tick and each thread, and the figures in the header.

import { Chart } from "./chart.js";
import { ACCENT, BAD, BLUE, GOOD, VIOLET } from "./colours.js";
import { amount, dot, make, part, setChildren, styled, whole } from "./dom.js";

/** @import {Interval, Status} from "./types.js" */

/** Two statuses that lie farther apart than this say nothing of any one second between them. */
const MAX_STEP_SECONDS = 3;
const DRAW_MS = 1000;

/** @param {string} thread */
const rank = (thread) => (thread === "main" ? 0 : thread.startsWith("ai-pathfinding") ? 1 : 2);

export class Charts {
  #searches = new Chart("Searches", "/s", [GOOD, ACCENT], 10);
  #depth = new Chart("Queue peak", " tasks", [BLUE], 10);
  #drops = new Chart("Shed", "/s", [BAD], 5);
  #tick = new Chart("Slowest tick", " ms", [VIOLET], 10);
  /** @type {Map<string, Chart>} */
  #threads = new Map();
  /** @type {Status | undefined} */
  #last;
  #lastAt = 0;

  constructor() {
    this.#searches.element.querySelector(".title")?.append(styled("span", "key", dot(ACCENT), "no path"));
    part("queue-charts").append(...this.#queueCharts.map(({ element }) => element));
    // Without contact the charts move on, and leave a gap.
    setInterval(() => this.#draw(), DRAW_MS);
  }

  get #queueCharts() {
    return [this.#searches, this.#depth, this.#drops, this.#tick];
  }

  /** @param {Status} status */
  update(status) {
    const intervals = status.last_minute.intervals.filter(({ ticks }) => ticks > 0);
    /** @type {(chart: Chart, valuesOf: (interval: Interval) => number[], unit?: string) => void} */
    const plot = (chart, valuesOf, unit = chart.unit) => {
      const samples = intervals.map((one) => ({ from: one.end - 1, to: one.end, values: valuesOf(one) }));
      chart.show(samples, `${amount(samples.at(-1)?.values[0] ?? 0)}${unit}`);
    };
    const cap = status.config.Performance.Pathfinding.MaxQueued;
    plot(this.#searches, ({ searched, found }) => [searched, searched - found]);
    plot(this.#depth, ({ peak_queued }) => [peak_queued], cap ? ` of ${whole(cap)}` : undefined);
    plot(this.#drops, ({ dropped }) => [dropped]);
    plot(this.#tick, ({ slowest_tick_ms }) => [slowest_tick_ms]);
    this.#updateThreads(status);
    showFigures(status, intervals.at(-1));
    [this.#last, this.#lastAt] = [status, performance.now()];
    this.#draw();
  }

  /** @param {Status} status */
  #updateThreads({ load, seconds: to }) {
    const from = this.#last?.seconds ?? to;
    // The clock of a server that has started again goes back.
    const known = to < from ? new Map() : this.#threads;
    this.#threads = new Map();
    for (const { name, busy_seconds } of load.toSorted((a, b) => rank(a.name) - rank(b.name))) {
      const chart = known.get(name) ?? new Chart(name, "%", [[ACCENT, GOOD, VIOLET][rank(name)]], 5);
      this.#threads.set(name, chart);
      const before = this.#last?.load.find((thread) => thread.name === name);
      if (!before || to <= from || to - from > MAX_STEP_SECONDS) continue;
      const busy = Math.min(100, (100 * Math.max(0, busy_seconds - before.busy_seconds)) / (to - from));
      chart.show([...chart.samples, { from, to, values: [busy] }], `${busy.toFixed(busy < 10 ? 1 : 0)}%`);
    }
    const elements = [...this.#threads.values()].map(({ element }) => element);
    setChildren(part("thread-charts"), elements);
  }

  #draw() {
    const now = (this.#last?.seconds ?? 0) + (performance.now() - this.#lastAt) / 1000;
    for (const chart of [...this.#queueCharts, ...this.#threads.values()]) chart.draw(now);
  }
}

/**
 * @param {Status} status
 * @param {Interval | undefined} lastSecond
 */
function showFigures({ entities, rss_mb, last_minute }, lastSecond) {
  const figures = {
    "ticks/s": whole(lastSecond?.ticks ?? 0),
    "tick p99": `${amount(last_minute.tick_ms.p99)} ms`,
    entities: whole(entities),
    "searches/s": whole(lastSecond?.searched ?? 0),
    "path p50": `${amount(last_minute.latency_ms.p50)} ms`,
    memory: `${whole(rss_mb)} MB`,
  };
  const entries = Object.entries(figures).map(([name, value]) => make("div", make("dt", name), make("dd", value)));
  part("figures").replaceChildren(...entries);
}
