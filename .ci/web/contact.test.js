// A server that freezes, stops, or is not there at first.

import assert from "node:assert/strict";

import { scene } from "./scene.js";
import { eventually } from "./server.js";

const { server, scenario } = scene();

/** @param {import("./operator.js").Operator} operator */
async function seesNoContact(operator) {
  await operator.sees("#no-contact", /No contact with the server since \d+:\d\d:\d\d/);
  await operator.sees("#connection", "No contact");
}

/** @param {import("./operator.js").Operator} operator */
async function seesRecovery(operator) {
  await operator.seesNo("#no-contact");
  await server.spawn("odd:villager", "20,100,20");
  await operator.sees("#legend", "villager");
}

scenario("a frozen server is noticed, and leaves a gap in charts that have scales and units", async (operator) => {
  const { page } = operator;
  /** @type {(chart: string) => Promise<number>} */
  const stretches = async (chart) => {
    const line = page.locator(".chart", { hasText: chart }).locator(".line").last();
    return (await line.getAttribute("d"))?.match(/M/g)?.length ?? 0;
  };
  const charts = ["Slowest tick", "nav-builder"];
  for (const chart of charts) await eventually(`${chart} had a line`, () => stretches(chart));
  for (const scale of [/^\d+\/s0$/, /^\d+ tasks0$/, /^[\d,]+ ms0$/, /^\d+%0$/]) await operator.sees(".scale", scale);
  await operator.sees(".times", "60 s agonow");

  server.process.kill("SIGSTOP");
  try {
    await seesNoContact(operator);
  } finally {
    server.process.kill("SIGCONT");
  }
  await seesRecovery(operator);
  for (const chart of charts) await eventually(`${chart} had a gap`, async () => (await stretches(chart)) > 1);
});

scenario("a server that stops is missed, and found again when it starts", async (operator) => {
  await operator.unlock();
  await operator.hover(20, 20);
  await operator.sees("#pointer", "20, 200, 20");
  await server.kill();
  await seesNoContact(operator);
  await operator.enter("MaxQueued", "600");
  await operator.sees("#message", "The server did not answer.");
  await server.startAgain();
  await seesRecovery(operator);
  // The platform was not saved.
  await operator.hover(20, 20);
  await operator.sees("#pointer", /^20, \d\d, 20/);
});

scenario("a page whose first requests fail starts once they work", async (operator) => {
  const { page } = operator;
  await page.route("**/api/**", (route) => route.abort());
  await page.reload();
  await seesNoContact(operator);
  await page.unroute("**/api/**");
  await seesRecovery(operator);
  assert.equal(await operator.text("#connection"), "Live");
});
