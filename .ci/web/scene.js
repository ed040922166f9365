// What the tests of one file share: a server with a small world, and a browser.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { DESKTOP, Operator } from "./operator.js";
import { launchBrowser, Server } from "./server.js";

/** Without AI tasks, `odd:villager` goes only where it is sent. */
export const ODD_MOD = {
  "Mods/odd/modinfo.json": '{"type": "content", "modid": "odd", "name": "Odd", "version": "1.0.0"}',
  "Mods/odd/assets/odd/entities/villager.json": '{"code": "villager", "hitboxSize": {"x": 0.6, "y": 1.8}}',
};
export const VILLAGER_COLOUR = "111,227,210";

/**
 * Each scenario gets a new tab, and a bare platform in the sky from 10,200,15 to 30,200,25.
 * @param {Record<string, string>} files
 */
export function scene(files = ODD_MOD) {
  const server = new Server("--size 64 --bots 0 --spawn wolf=0", files);
  /** @type {import("playwright-core").Browser} */
  let browser;
  before(async () => {
    [browser] = await Promise.all([launchBrowser(), server.ready()]);
  });
  after(async () => {
    await browser?.close();
    await server.stop();
  });

  async function reset() {
    for (const { id } of await server.get("entities")) await server.command(`/entity remove ${id}`);
    await server.command("/fill air 10,201,15 30,206,25");
    await server.command("/fill planks-oak-ud 10,200,15 30,200,25");
  }

  /**
   * @param {string} name
   * @param {(operator: Operator) => Promise<void>} steps
   * @param {import("playwright-core").BrowserContextOptions} device
   */
  function scenario(name, steps, device = DESKTOP) {
    test(name, async (context) => {
      await reset();
      const operator = new Operator(await browser.newPage(device), server.url);
      context.after(() => operator.page.close());
      await operator.open();
      await steps(operator);
      assert.deepEqual(operator.faults, []);
    });
  }

  return { server, scenario };
}
