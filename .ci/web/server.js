// A server process in a folder of its own, and a headless Chromium.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

export const TOKEN = "for-the-browser";
/** Only keeps a broken server from hanging the run. */
export const PATIENCE_MS = 60_000;

/**
 * Asks until the answer is truthy.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 */
export async function eventually(what, ask) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`It never happened that ${what}`);
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "stratum-host-"));
  log = "";
  url = "";

  /**
   * Runs the program that STRATUM_HOST names.
   * @param {string} flags
   * @param {Record<string, string>} files
   */
  constructor(flags, files = {}) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
    const all = ["--dataPath", this.folder, "--listen", "127.0.0.1:0", ...flags.split(" ")];
    const env = { ...process.env, STRATUM_HOST_TOKEN: TOKEN, RUST_LOG: "info" };
    this.process = spawn(process.env.STRATUM_HOST ?? "stratum-host", all, { env, stdio: ["pipe", "pipe", "inherit"] });
    this.process.stdout.on("data", (bytes) => (this.log += bytes));
  }

  async ready() {
    await this.expect("Server ready");
    this.url = /Listening on (\S+)/.exec(this.log)?.[1] ?? "";
  }

  /** @param {string} text */
  expect(text) {
    return eventually(`the log held ${text}`, () => this.log.includes(text));
  }

  /**
   * @param {string} line
   * @param {string} answer
   */
  command(line, answer) {
    this.process.stdin.write(`${line}\n`);
    return this.expect(answer);
  }

  async stop() {
    if (this.process.kill()) await once(this.process, "exit");
    rmSync(this.folder, { recursive: true });
  }
}

/** The one that CHROMIUM names, or else the one on the PATH. */
export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}
