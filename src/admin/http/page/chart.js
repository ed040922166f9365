// One chart of the last minute. Its lines break where there were no data.

import { amount, make, setText, styled } from "./dom.js";

export const SPAN_SECONDS = 60;
const HEIGHT = 100;
const GAP_SECONDS = 0.75;

/** @typedef {{from: number, to: number, values: number[]}} Sample The times are the server's, in seconds. */

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** @param {number} value Gives the first of 1, 2, 5, 10, 20 and so on that is no less. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((digit) => digit * power >= value) ?? 10);
}

export class Chart {
  /** @type {Sample[]} The newest is last. */
  samples = [];
  #reading = styled("span", "reading");
  #most = make("span");
  #lines;

  /**
   * @param {string} title
   * @param {string} unit
   * @param {string[]} colours One for each of a sample's values.
   * @param {number} least The scale reaches at least this high.
   */
  constructor(title, unit, colours, least) {
    this.unit = unit;
    this.least = least;
    this.#lines = colours.map((colour) => ({
      area: shape("path", { class: "area", fill: colour }),
      line: shape("path", { class: "line", stroke: colour }),
    }));
    const plot = shape("svg", { viewBox: `0 0 ${SPAN_SECONDS} ${HEIGHT}`, preserveAspectRatio: "none" });
    plot.ariaHidden = "true";
    plot.append(...this.#lines.toReversed().flatMap(({ area, line }) => [area, line]));
    const scale = styled("div", "scale", this.#most, make("span", "0"));
    const times = styled("div", "times", make("span", `${SPAN_SECONDS} s ago`), make("span", "now"));
    this.element = styled("div", "chart", styled("span", "title", title), this.#reading, scale, plot, times);
  }

  /**
   * @param {Sample[]} samples
   * @param {string} reading
   */
  show(samples, reading) {
    this.samples = samples;
    setText(this.#reading, reading);
  }

  /** @param {number} now */
  draw(now) {
    this.samples = this.samples.filter(({ to }) => to > now - SPAN_SECONDS);
    const most = roundUp(Math.max(this.least, ...this.samples.flatMap(({ values }) => values)));
    setText(this.#most, `${amount(most)}${this.unit}`);
    const left = (/** @type {number} */ time) => (time - now + SPAN_SECONDS).toFixed(2);
    const runs = this.#runs();
    for (const [series, { area, line }] of this.#lines.entries()) {
      const top = (/** @type {Sample} */ { values }) => (HEIGHT * (1 - values[series] / most)).toFixed(1);
      const traces = runs.map((run) => {
        const points = run.map((sample) => `L${left(sample.to)} ${top(sample)}`);
        return `M${left(run[0].from)} ${top(run[0])}${points.join("")}`;
      });
      line.setAttribute("d", traces.join(""));
      area.setAttribute("d", traces.map((trace, run) => `${trace}V${HEIGHT}H${left(runs[run][0].from)}Z`).join(""));
    }
  }

  /** The samples, split at the gaps between them. */
  #runs() {
    /** @type {Sample[][]} */
    const runs = [];
    for (const [index, sample] of this.samples.entries()) {
      if (index === 0 || sample.from > this.samples[index - 1].to + GAP_SECONDS) runs.push([]);
      runs[runs.length - 1].push(sample);
    }
    return runs;
  }
}
