// The last minute of the queue, the drops and each thread, from one status to the next.

import { dot, freshContext, make, part, whole } from "./dom.js";

/** @typedef {import("./api.js").Status} Status */

const SAMPLES = 60;
const DROPS = { overflow: "#ff7a70", stale: "#ffc857", far: "#63b3ff", owner_gone: "#93a3b1" };

class Chart {
  /** @type {number[][]} A value for each colour, the newest last. */
  #samples = [];
  #canvas = make("canvas");
  #reading = make("output");

  /**
   * @param {string} title
   * @param {string[]} colours
   * @param {number} least The scale reaches at least this high.
   */
  constructor(title, colours, least) {
    this.colours = colours;
    this.least = least;
    this.element = Object.assign(make("div", make("span", title), this.#reading, this.#canvas), { className: "chart" });
  }

  /**
   * @param {number[]} values
   * @param {string} reading
   */
  add(values, reading) {
    this.#samples = [...this.#samples.slice(1 - SAMPLES), values];
    this.#reading.textContent = reading;
    const [context, { clientWidth: width, clientHeight: height }] = [freshContext(this.#canvas), this.#canvas];
    const most = Math.max(this.least, ...this.#samples.flat());
    const left = (/** @type {number} */ index) => (width * (SAMPLES - this.#samples.length + index)) / (SAMPLES - 1);
    for (const [series, colour] of [...this.colours.entries()].reverse()) {
      context.beginPath();
      for (const [index, sample] of this.#samples.entries()) {
        context.lineTo(left(index), height - 1 - ((height - 4) * sample[series]) / most);
      }
      Object.assign(context, { strokeStyle: colour, lineWidth: 1.5, lineJoin: "round" }).stroke();
      context.lineTo(width, height);
      context.lineTo(left(0), height);
      Object.assign(context, { fillStyle: `${colour}30` }).fill();
    }
  }
}

export class Charts {
  #searches = new Chart("Searches a second", ["#6fd6a8"], 10);
  #depth = new Chart("Tasks waiting", ["#63b3ff"], 10);
  #drops = new Chart("Dropped a second", Object.values(DROPS), 5);
  #dropKeys = Object.assign(make("div"), { className: "keys" });
  /** @type {Map<string, Chart>} */
  #threads = new Map();
  /** @type {Status | undefined} */
  #before;

  constructor() {
    this.#drops.element.append(this.#dropKeys);
    part("queue-charts").append(this.#searches.element, this.#depth.element, this.#drops.element);
  }

  /** @param {Status} status */
  update(status) {
    const before = this.#before;
    this.#before = status;
    if (!before || status.seconds <= before.seconds) return;
    const rate = (/** @type {(status: Status) => number} */ count) =>
      Math.max(0, count(status) - count(before)) / (status.seconds - before.seconds);

    const searches = rate(({ pathfinding }) => pathfinding.searched);
    this.#searches.add([searches], whole(searches));
    const [{ queued, dropped }, cap] = [status.pathfinding, Number(status.config.Performance.Pathfinding.MaxQueued)];
    this.#depth.add([queued], cap ? `${whole(queued)} of ${whole(cap)}` : whole(queued));
    const drops = Object.keys(DROPS).map((reason) => rate(({ pathfinding }) => pathfinding.dropped[reason]));
    this.#drops.add(drops, whole(drops.reduce((sum, one) => sum + one)));
    this.#dropKeys.replaceChildren(
      ...Object.entries(DROPS).map(([reason, colour]) =>
        make("span", dot(colour), `${reason.replace("_", " ")} ${whole(dropped[reason])}`),
      ),
    );
    this.#updateThreads(status, rate);
    showFigures({
      "ticks a second": rate(({ ticks }) => ticks).toFixed(0),
      "tick p99": `${status.tick_ms.p99.toFixed(1)} ms`,
      entities: whole(status.entities),
      "paths a second": whole(searches),
      "path p50": `${status.pathfinding.latency_ms.p50.toFixed(2)} ms`,
      memory: `${whole(status.rss_mb)} MB`,
    });
  }

  /**
   * @param {Status} status
   * @param {(count: (status: Status) => number) => number} rate
   */
  #updateThreads(status, rate) {
    const isWorker = (/** @type {string} */ name) => name.startsWith("ai-pathfinding");
    const rank = (/** @type {string} */ name) => (name === "main" ? 0 : isWorker(name) ? 1 : 2);
    const names = status.load.map(({ name }) => name).sort((a, b) => rank(a) - rank(b));
    const chartOf = (/** @type {string} */ name) =>
      this.#threads.get(name) ?? new Chart(name, [["#ffc857", "#6fd6a8", "#c792ff"][rank(name)]], 5);
    this.#threads = new Map(names.map((name) => [name, chartOf(name)]));
    part("thread-charts").replaceChildren(...[...this.#threads.values()].map((chart) => chart.element));
    for (const [name, chart] of this.#threads) {
      const busy = Math.min(
        100,
        100 * rate(({ load }) => load.find((thread) => thread.name === name)?.busy_seconds ?? 0),
      );
      chart.add([busy], `${busy.toFixed(busy < 10 ? 1 : 0)}%`);
    }
  }
}

/** @param {Record<string, string>} figures */
function showFigures(figures) {
  part("figures").replaceChildren(
    ...Object.entries(figures).map(([name, value]) => make("div", make("dt", name), make("dd", value))),
  );
}
