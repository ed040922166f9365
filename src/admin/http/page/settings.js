// Every setting of the config's schema, under the name of its section.

import { make, part } from "./dom.js";
import { Setting } from "./setting.js";

/** @import {Config, Schema} from "./types.js" */

/**
 * @param {Schema} schema
 * @param {string[]} path
 * @returns {Setting[]}
 */
function settingsOf(schema, path = []) {
  if (!schema.properties) return [new Setting(path, schema)];
  return Object.entries(schema.properties).flatMap(([name, member]) => settingsOf(member, [...path, name]));
}

/**
 * @param {Config | number | boolean} value
 * @param {string[]} path
 * @returns {number | boolean}
 */
const valueAt = (value, [first, ...rest]) => (typeof value === "object" ? valueAt(value[first], rest) : value);

export class Settings {
  /** @param {Schema} schema */
  constructor(schema) {
    this.all = settingsOf(schema);
    for (const [section, members] of Map.groupBy(this.all, ({ path }) => path.slice(0, -1).join("."))) {
      part("settings").append(make("h3", section), ...members.map(({ element }) => element));
    }
  }

  /** @param {Config} config */
  update(config) {
    for (const setting of this.all) setting.update(valueAt(config, setting.path));
  }

  /** @param {string | null} key */
  named(key) {
    return this.all.find(({ path }) => path.join(".") === key);
  }
}
