// An operator at the page, in a tab of their own.

import assert from "node:assert/strict";

import { eventually, PATIENCE_MS, TOKEN } from "./server.js";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** What the browser itself logs of a refusal, of a server that is away, and of the tests' reading pixels. */
const EXPECTED_REMARKS = /status of 40[01]|net::ERR_|willReadFrequently/;

export class Operator {
  /** @type {string[]} Errors, dialogs and requests to other sites. */
  faults = [];
  /** The x and z of the view's middle, and its pixels to a block, as the page was opened. */
  view = [20, 20, 24];

  /**
   * @param {import("playwright-core").Page} page
   * @param {string} url
   */
  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.map = page.locator("#map");
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => {
      const isFault = ["error", "warning"].includes(message.type()) && !EXPECTED_REMARKS.test(message.text());
      if (isFault) this.faults.push(message.text());
    });
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("dialog", (dialog) => this.faults.push(`a dialog: ${dialog.message()}`));
    page.on("request", (request) => request.url().startsWith(`${url}/`) || this.faults.push(request.url()));
  }

  async open(view = this.view) {
    this.view = view;
    await this.page.goto(`${this.url}/#${view}`);
    await this.page.locator("#verdict").waitFor();
  }

  /** Gives the token to the dialog that is open. */
  async giveToken() {
    await this.page.getByLabel("Token", { exact: true }).fill(TOKEN);
    await this.page.keyboard.press("Enter");
    await this.page.getByRole("dialog").waitFor({ state: "hidden" });
  }

  async unlock() {
    await this.press("Enter token");
    await this.giveToken();
  }

  /** @param {string} name A button's. */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @param {string} name */
  choose(name) {
    return this.page.getByRole("radio", { name }).check();
  }

  /**
   * Replaces a field's text, and presses Enter.
   * @param {string} label
   * @param {string} text
   */
  async enter(label, text) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press("Enter");
    return field;
  }

  /**
   * The pixel of the window at a column's middle.
   * @param {number} x
   * @param {number} z
   */
  async pixel(x, z) {
    const [box, [middleX, middleZ, scale]] = [await this.map.boundingBox(), this.view];
    assert(box);
    return {
      x: box.x + box.width / 2 + (x + 0.5 - middleX) * scale,
      y: box.y + box.height / 2 + (z + 0.5 - middleZ) * scale,
    };
  }

  /** @type {(x: number, z: number) => Promise<void>} */
  hover = async (x, z) => {
    const pixel = await this.pixel(x, z);
    await this.page.mouse.move(pixel.x, pixel.y);
  };

  /** @type {(tool: string, x: number, z: number) => Promise<void>} */
  click = async (tool, x, z) => {
    await this.choose(tool);
    const pixel = await this.pixel(x, z);
    await this.page.mouse.click(pixel.x, pixel.y);
  };

  /** @type {(x: number, z: number) => Promise<string | undefined>} Gives, for example, "255,138,61". */
  colourAt = async (x, z) => {
    const read = (/** @type {HTMLCanvasElement} */ canvas, /** @type {{x: number, y: number}} */ at) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pixel = canvas.getContext("2d")?.getImageData(at.x - left, at.y - top, 1, 1);
      return pixel?.data.slice(0, 3).join();
    };
    return this.map.evaluate(read, await this.pixel(x, z));
  };

  /** @type {(x: number, z: number, colour: string) => Promise<unknown>} */
  seesColour = (x, z, colour) =>
    eventually(`${x},${z} was drawn in ${colour}`, async () => (await this.colourAt(x, z)) === colour);

  /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
  sees = (selector, text) => this.page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();

  /** @param {string} selector */
  seesNo(selector) {
    return this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** The numbers in the address. */
  address() {
    return new URL(this.page.url()).hash.slice(1).split(",").map(Number);
  }

  /** Waits until the page has shown an answer of a route that it asked for from now on. */
  async refreshed(route = "status") {
    await this.page.waitForRequest(`**/api/${route}?*`);
    await this.page.waitForRequest(`**/api/${route}?*`);
  }
}
