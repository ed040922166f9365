// Takes the README's picture: STRATUM_HOST=target/release/stratum-host node .ci/web/screenshot.js docs/map.png

import { setTimeout } from "node:timers/promises";

import { eventually, launchBrowser, Server, TOKEN } from "./server.js";

const [X, Z, SCALE] = [256, 270, 6];

const server = new Server("--bots 3");
const browser = await launchBrowser();
try {
  await server.ready();
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await page.goto(`${server.url}/#${X},${Z},${SCALE}`);
  await page.getByRole("button", { name: "Enter token" }).click();
  await page.getByLabel("Token", { exact: true }).fill(TOKEN);
  await page.keyboard.press("Enter");
  await page.getByLabel("Group the sources").selectOption("tasks");
  // The charts hold a minute.
  await setTimeout(Number(process.argv[3] ?? 62) * 1000);

  const box = await eventually("the map had a size", () => page.locator("#map").boundingBox());
  /** @type {(x: number, z: number) => Promise<void>} */
  const click = (x, z) =>
    page.mouse.click(box.x + box.width / 2 + (x - X) * SCALE, box.y + box.height / 2 + (z - Z) * SCALE);
  /** @type {{entities: {code: string, position: number[], waypoints: number[][]}[]}} */
  const { entities } = await (
    await fetch(`${server.url}/api/live?x1=${X - 25}&z1=${Z - 40}&x2=${X + 55}&z2=${Z + 40}`)
  ).json();
  const [{ position }] = entities
    .filter(({ code }) => !code.includes("player"))
    .sort((a, b) => b.waypoints.length - a.waypoints.length);
  await click(position[0], position[2]);
  await page.getByRole("radio", { name: "Path" }).check();
  await click(X - 45, Z + 22);
  await click(X + 48, Z - 24);
  await page.locator("#probe-title").filter({ hasText: "found" }).waitFor();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await server.stop();
}
