// Worlds, their processes, and Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} Test */

export const root = resolve(import.meta.dirname, "../..");
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
export const nslc = join(target, "debug/nslc");
/** Shared with the tests of the commands, so that the runtime is compiled once. */
const environment = { ...process.env, NSL_CACHE_DIR: join(target, "nsl-cache") };
/** Only a failure takes this long, or a machine that is very busy. */
export const PATIENCE = 90_000;
/** Allows for a first build of the runtime. */
export const BUILD_PATIENCE = 1_200_000;

/**
 * Compiles a world, and gives its executable. For quick turns, NSL_BUILD names a command that does so instead.
 * @param {string} file From the root of the repository.
 * @param {string[]} options
 */
export function build(file, ...options) {
  const folder = join(target, "tmp/browser", [file, ...options].join("").replace(/\W/g, "-"));
  const [command, ...first] = process.env.NSL_BUILD ? [process.env.NSL_BUILD] : [nslc, "build", "-o", folder];
  const printed = execFileSync(command, [...first, file, ...options], {
    cwd: root,
    env: environment,
    encoding: "utf8",
  });
  return printed.trim().split("\n").at(-1) ?? "";
}

/**
 * An empty folder, for the length of a test.
 * @param {Test} test
 */
export function scratch(test) {
  mkdirSync(join(target, "tmp"), { recursive: true });
  const folder = mkdtempSync(join(target, "tmp/browser-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Asks until the answer is truthy, and gives that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 */
export async function until(what, ask, patience = PATIENCE) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`waited in vain for ${what}`);
}

/** A process that ends with its test, at the latest. */
export class Process {
  stdout = "";
  stderr = "";

  /**
   * @param {Test} test
   * @param {string} executable
   * @param {string[]} options
   * @param {NodeJS.ProcessEnv} variables
   */
  constructor(test, executable, options, variables = {}) {
    this.child = spawn(executable, options, { cwd: root, env: { ...environment, ...variables } });
    this.child.stdout.setEncoding("utf8").on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    /** Its exit status. */
    this.ended = once(this.child, "close").then(([status]) => /** @type {number | null} */ (status));
    test.after(() => this.stop());
  }

  /**
   * Waits for a match on standard error, and gives its first group.
   * @param {RegExp} pattern
   */
  async says(pattern, patience = PATIENCE) {
    const hasEnded = () => this.child.exitCode !== null && this.child.stderr.readableEnded;
    await until(String(pattern), () => pattern.test(this.stderr) || hasEnded(), patience).catch(() => {});
    const match = pattern.exec(this.stderr) ?? assert.fail(`it did not say ${pattern}, but:\n${this.stderr}`);
    return match[1];
  }

  /** The address of its local page. */
  async url() {
    return `http://${await this.says(/^listening (\S+)\n/m)}/`;
  }

  stop() {
    this.child.kill("SIGTERM");
    return this.ended;
  }
}

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let browser;
after(async () => (await browser)?.close());

function launch() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("set CHROMIUM to a browser");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Opens a tab. The test fails if the page throws, or breaks its content security policy.
 * @param {Test} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(test, url, options = {}) {
  browser ??= launch();
  const context = await (await browser).newContext({ viewport: { width: 1100, height: 700 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
  page.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && errors.push(line.text()));
  test.after(async () => {
    await context.close();
    // A hook that throws would keep the later ones from stopping their processes.
    if (errors.length > 0) {
      console.error(`errors in the page:\n${errors.join("\n")}`);
      process.exitCode = 1;
    }
  });
  await page.goto(url);
  return page;
}
