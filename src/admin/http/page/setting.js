// One setting's row. A change goes through /stratum set, and so into the operator's file.

import { make, styled } from "./dom.js";
import { complain, dismiss } from "./messages.js";
import { readNumber } from "./numbers.js";
import { showPane } from "./panes.js";
import { command } from "./token.js";

export class Setting {
  /** @type {number | boolean | undefined} What the last status said. */
  #reported;
  /** @type {number | boolean | undefined} That, or what has been saved since. */
  #inForce;
  #isSaving = false;
  #sign = styled("output", "sign");
  field = make("input");

  /**
   * @param {string[]} path
   * @param {import("./types.js").Schema} schema
   */
  constructor(path, { type, description, minimum = 0, maximum = Infinity }) {
    this.path = path;
    this.name = path[path.length - 1];
    this.range = { min: minimum, max: maximum, isWhole: true };
    this.isFlag = type === "boolean";
    const { field } = this;
    const kind = this.isFlag ? { type: "checkbox" } : { type: "text", inputMode: "numeric", autocomplete: "off" };
    Object.assign(field, kind, { id: `setting-${path.join("-")}` });
    const label = Object.assign(make("label", this.name), { htmlFor: field.id });
    this.element = Object.assign(styled("div", "setting", label, this.#sign, field), { title: description });

    field.addEventListener("input", () => (this.isFlag ? this.#save() : this.#mark("", "Enter saves")));
    field.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#save();
      if (key === "Escape") this.#revert();
    });
    // A field also loses the focus with its window, when the number may be half typed.
    field.addEventListener("blur", () => document.hasFocus() && this.#leave());
  }

  get #typed() {
    return this.isFlag ? this.field.checked : this.field.value;
  }

  get #isEdited() {
    return String(this.#typed) !== String(this.#inForce ?? "");
  }

  /** @param {number | boolean} value Never replaces what is being typed. */
  update(value) {
    const isTyping = !this.isFlag && document.activeElement === this.field;
    if (value === this.#reported || isTyping || this.#isSaving) return;
    if (value !== this.#inForce) this.#mark("", "");
    this.#reported = this.#inForce = value;
    this.#show();
  }

  reveal() {
    showPane("settings");
    this.field.scrollIntoView({ block: "center" });
    this.field.focus();
  }

  /** @param {number | boolean} value */
  save(value) {
    this.#show(value);
    return this.#save();
  }

  /** @param {number | boolean} value */
  holds(value) {
    return this.#inForce === value;
  }

  #show(value = this.#inForce) {
    if (this.isFlag) this.field.checked = value === true;
    else this.field.value = String(value ?? "");
  }

  #revert() {
    this.#show();
    this.#mark("", "");
  }

  /**
   * @param {"" | "good" | "bad"} mood
   * @param {string} text
   */
  #mark(mood, text) {
    Object.assign(this.#sign, { className: `sign ${mood}`, textContent: text });
    this.field.ariaInvalid = mood === "bad" ? "true" : null;
  }

  #leave() {
    if (this.field.ariaInvalid) this.#revert();
    else this.#save();
  }

  async #save() {
    if (this.#isSaving) return;
    if (!this.#isEdited) {
      if (!this.#sign.classList.contains("good")) this.#mark("", "");
      return;
    }
    const typed = this.#typed;
    this.#isSaving = true;
    try {
      const value = typeof typed === "string" ? readNumber(this.name, typed, this.range) : typed;
      this.#mark("", "Saving…");
      await command(`/stratum set ${this.path.join(".")} ${value}`);
      this.#inForce = value;
      dismiss();
      if (this.#typed === typed) this.#show();
      this.#mark(this.#isEdited ? "" : "good", this.#isEdited ? "Enter saves" : "✓ Saved");
    } catch (error) {
      complain(error);
      // Text that is still being typed stays, to be corrected.
      if (this.isFlag || document.activeElement !== this.field) this.#show();
      this.#mark("bad", "Not saved");
      return;
    } finally {
      this.#isSaving = false;
    }
    // It was changed again, and left, while this was on its way.
    if (this.isFlag || document.activeElement !== this.field) this.#save();
  }
}
