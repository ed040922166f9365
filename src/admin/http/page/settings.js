// The pathfinding settings. A change goes through /stratum set, and so into the operator's file.

import { command } from "./api.js";
import { complain, make, part } from "./dom.js";

/** @typedef {{type: string, description: string, minimum?: number, maximum?: number}} Schema */

export class Settings {
  /** @type {Map<string, HTMLInputElement>} */
  #fields = new Map();
  /** @type {Record<string, number | boolean>} */
  #inForce = {};

  /** @param {Record<string, Schema>} keys */
  constructor(keys) {
    for (const [name, { type, description, minimum, maximum }] of Object.entries(keys)) {
      const field = Object.assign(
        make("input"),
        type === "boolean" ? { type: "checkbox" } : { type: "number", min: `${minimum}`, max: `${maximum}` },
      );
      field.addEventListener("change", () => this.#save(name, field));
      this.#fields.set(name, field);
      part("settings").append(Object.assign(make("label", name, field), { title: description }));
    }
  }

  /** @param {Record<string, number | boolean>} values */
  update(values) {
    const before = this.#inForce;
    this.#inForce = values;
    for (const name of this.#fields.keys()) if (values[name] !== before[name]) this.#show(name);
  }

  /** @param {string} name */
  #show(name) {
    const value = this.#inForce[name];
    Object.assign(
      this.#fields.get(name) ?? {},
      typeof value === "boolean" ? { checked: value } : { value: `${value}` },
    );
  }

  /**
   * @param {string} name
   * @param {HTMLInputElement} field
   */
  async #save(name, field) {
    try {
      if (field.value === "" && field.type !== "checkbox") throw new Error(`${name} must be a whole number.`);
      await command(
        `/stratum set Performance.Pathfinding.${name} ${field.type === "checkbox" ? field.checked : field.value}`,
      );
    } catch (error) {
      complain(error);
      this.#show(name);
    }
  }
}
