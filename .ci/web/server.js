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
    this.flags = flags;
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.process = this.#spawn("127.0.0.1:0");
  }

  /** @param {string} address */
  #spawn(address) {
    const all = ["--dataPath", this.folder, "--listen", address, ...this.flags.split(" ")];
    const env = { ...process.env, STRATUM_HOST_TOKEN: TOKEN, RUST_LOG: "info" };
    const child = spawn(process.env.STRATUM_HOST ?? "stratum-host", all, { env, stdio: ["pipe", "pipe", "inherit"] });
    child.stdout.on("data", (bytes) => (this.log += bytes));
    return child;
  }

  /**
   * @param {string} name In the data folder.
   * @param {string} text
   */
  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  async ready() {
    await this.expect("Server ready");
    await this.expect("Listening on");
    this.url = /Listening on (\S+)/.exec(this.log)?.[1] ?? "";
  }

  /** @param {string} text */
  expect(text) {
    return eventually(`the log held ${text}`, () => this.log.includes(text));
  }

  /**
   * Runs a command that has to succeed, and gives its output.
   * @param {string} line
   * @returns {Promise<string>}
   */
  async command(line) {
    const request = { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` }, body: JSON.stringify({ line }) };
    const { ok, output } = await (await fetch(`${this.url}/api/command`, request)).json();
    if (!ok) throw new Error(`${line}: ${output}`);
    return output;
  }

  /** @param {string} route */
  async get(route) {
    return (await fetch(`${this.url}/api/${route}`)).json();
  }

  /** @returns {Promise<number>} How many blocks have been changed. */
  async edits() {
    return (await this.get("status")).navigation.edits;
  }

  /**
   * @param {string} code
   * @param {string} cell
   */
  async spawn(code, cell) {
    return Number((await this.command(`/entity spawn ${code} ${cell}`)).split(" ")[1]);
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** After `kill`, at the same address. */
  async startAgain() {
    this.log = "";
    this.process = this.#spawn(new URL(this.url).host);
    await this.expect("Listening on");
  }

  async stop() {
    await this.kill();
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
