// The doctor's findings, each with a button for the change that it suggests.

import { button, make, part, setText, styled } from "./dom.js";
import { showPane } from "./panes.js";
import { Rows } from "./rows.js";

/** @import {Checkup, Finding} from "./types.js" */

export class Findings {
  /** @type {Rows<Finding>} */
  #rows = new Rows(
    part("findings"),
    ({ kind, key, mod, entity, file }) => [kind, key, mod, entity, file].join(),
    () => this.#makeRow(),
    part("health"),
  );

  /**
   * @param {import("./settings.js").Settings} settings
   * @param {import("./selection.js").Selection} selection
   */
  constructor(settings, selection) {
    this.settings = settings;
    this.selection = selection;
    part("verdict").addEventListener("click", () => {
      showPane("health");
      part("doctor").focus();
    });
  }

  /** @param {Checkup} checkup */
  update({ health, findings }) {
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const count = errors || findings.length;
    const verdict = `${count} ${errors ? "error" : "warning"}${count === 1 ? "" : "s"}`;
    const isHealthy = count === 0 && health.state === "healthy";
    setText(part("verdict"), count ? verdict : isHealthy ? "Healthy" : "Slow ticks");
    Object.assign(part("verdict"), { hidden: false, className: errors ? "error" : isHealthy ? "healthy" : "warning" });
    setText(part("finding-count"), findings.length > 1 ? `${findings.length} findings` : "");
    setText(part("tick-health"), health.text);
    this.#rows.update(findings);
  }

  #makeRow() {
    /** @type {Finding} */
    let shown;
    const text = make("p");
    const change = button("", () => this.#change(shown));
    const select = button("Show it", () => shown.entity === null || this.selection.select(shown.entity));
    const element = make("li", text, styled("div", "actions", change, select));
    const show = (/** @type {Finding} */ finding) => {
      shown = finding;
      element.className = finding.severity;
      setText(text, finding.text);
      select.hidden = finding.entity === null;
      this.#label(change, finding);
    };
    return { element, show };
  }

  /**
   * @param {HTMLButtonElement} change
   * @param {Finding} finding
   */
  #label(change, { key, value }) {
    const setting = this.settings.named(key);
    change.hidden = !setting;
    if (!setting) return;
    if (value === null) setText(change, `Change ${setting.name}…`);
    else setText(change, setting.holds(value) ? `✓ ${setting.name} is ${value}` : `Set ${setting.name} to ${value}`);
  }

  /** @param {Finding} finding */
  #change({ key, value }) {
    const setting = this.settings.named(key);
    if (value === null) setting?.reveal();
    else setting?.save(value);
  }
}
