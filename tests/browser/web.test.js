// `build --web` and `serve --web`: the page with the world as WebAssembly.

import assert from "node:assert/strict";
import { chmodSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import {
  assertNoMarkup,
  BLUE,
  figure,
  GREEN,
  join,
  MARKUP,
  RED,
  RINK,
  reach,
  read,
  see,
  spot,
  statusOf,
  steer,
  UPGRADE,
} from "./game.js";
import { BUILD_PATIENCE, build, nslc, Process, scratch, until } from "./harness.js";

/** @import { Test } from "./harness.js" */

const world = build(RINK, "--web");
const variables = { NSL_TOKEN_SECRET: "a secret of at least thirty-two bytes" };

/**
 * @param {Test} t
 * @param {string[]} options
 * @param {NodeJS.ProcessEnv} variables
 */
async function serve(t, options, variables = {}) {
  const usual = ["serve", "--web", "--metrics", "off", "--history", "100000"];
  const server = new Process(t, world, [...usual, ...options], variables);
  return { server, address: await server.says(/^listening (\S+)\n/m), url: await server.says(/url="(\S+)"/) };
}

test("browser and native clients share a game on one port, with no desync", async (t) => {
  const { server, address, url } = await serve(t, ["--listen", "127.0.0.1:0"]);
  const ann = await join(t, url);
  const bob = await join(t, `${url}#name=${encodeURIComponent(MARKUP)}`);
  const native = await join(t, await new Process(t, world, ["play", address, "--no-open"]).url());
  assert.equal(await bob.textContent("#player"), MARKUP);
  await assertNoMarkup(bob);

  await ann.keyboard.press("Backquote");
  await ann.fill("#latency", "200");
  await ann.click("canvas");
  await until("the round trip", async () => (await figure(ann, "round-trip")) >= 190);
  await until("a rollback in the page", async () => {
    await native.keyboard.press("ArrowLeft");
    return (await figure(ann, "rollbacks")) > 0;
  });
  await steer([ann, bob, native], "ArrowRight", RED, 95, 10);
  await steer([native, ann, bob], "ArrowRight", BLUE, 95, 30);
  // This takes 900 nested calls.
  await steer([bob, ann, native], "KeyR", GREEN, 90, 20);

  const bot = new Process(t, world, ["bot", `ws://${address}`, "--frames", "70"]);
  assert.deepEqual([await bot.ended, JSON.parse(bot.stdout).desyncs], [0, 0]);
  for (const page of [ann, bob, native]) {
    assert.deepEqual([await figure(page, "desyncs"), await page.getAttribute("body", "data-state")], [0, "playing"]);
  }
  assert.doesNotMatch(server.stderr, /desync/);

  // A reload gives the name up, and takes it again.
  await bob.reload();
  await read(bob, "#player", MARKUP);
});

test("a player logs in with a token over TLS, and resumes after the server restarts", async (t) => {
  const minting = new Process(t, world, ["token", "ann"], variables);
  await minting.ended;
  const [token, data] = [minting.stdout.trim(), ["--data", scratch(t)]];
  const { server, address, url } = await serve(t, ["--listen", "wss://127.0.0.1:0", ...data], variables);
  const page = await join(t, url, { ignoreHTTPSErrors: true }, "closed");
  /** @type {string[]} */
  const asked = [];
  page.on("request", (request) => asked.push(request.url())).on("websocket", (socket) => asked.push(socket.url()));
  await read(page, "#banner", "log in with a token");
  await page.fill("#token", "forged");
  await page.keyboard.press("Enter");
  await until("another refusal", async () => /refused(?!.*no guests)/.test((await page.textContent("#cause")) ?? ""));
  await page.goto(`${url}#token=${token}`);
  await read(page, "#player", "ann");
  assert.equal(page.url(), url);
  await steer([page], "ArrowRight", RED, 95, 10);

  await server.stop();
  await reach(page, "reconnecting");
  const again = await serve(t, ["--listen", address, ...data], variables);
  await again.server.says(/resumed/);
  await reach(page, "playing");
  await steer([page], "ArrowDown", RED, 95, 55);
  assert.doesNotMatch(again.server.stdout, /joins/);
  assert.ok(asked.length > 0 && asked.every((it) => !it.includes(token)));
});

test("an open page loads the new module when the server comes back with other drawing, or another program", async (t) => {
  const source = joinPath(scratch(t), "spot.nsl");
  writeFileSync(source, spot("0xff0000"));
  // The port has to outlast a restart, so an earlier server finds one.
  const scout = await serve(t, ["--listen", "ws://127.0.0.1:0"]);
  await scout.server.stop();
  const options = ["--web", "--watch", "--view-all", "--metrics", "off", "--listen", scout.address];
  const server = new Process(t, nslc, ["serve", source, ...options]);
  const page = await join(t, await server.says(/url="(\S+)"/, BUILD_PATIENCE));
  await see(page, RED, 50, 30);
  for (const [text, color] of /** @type {[string, number][]} */ ([
    [spot("0x00ff00"), GREEN],
    [`${spot("0x0000ff")}new Spot();\n`, BLUE],
    // This one has been built before, so it comes right after the last reload.
    [spot("0xff0000"), RED],
  ])) {
    let hasLoaded = false;
    page.once("load", () => {
      hasLoaded = true;
    });
    server.stderr = "";
    writeFileSync(source, text);
    await server.says(/url=/, BUILD_PATIENCE);
    await until("a reload", () => hasLoaded);
    await see(page, color, 50, 30);
  }
});

test("the module is compressed, needs no glue, and holds neither source nor this machine's paths", async (t) => {
  const { url } = await serve(t, ["--listen", "ws://127.0.0.1:0"]);
  const response = await fetch(`${url}world.wasm`);
  assert.equal(response.headers.get("content-encoding"), "deflate");
  const bytes = Buffer.from(await response.arrayBuffer());
  assert.deepEqual(WebAssembly.Module.imports(await WebAssembly.compile(bytes)), []);
  assert.ok(bytes.includes(MARKUP));
  for (const text of ["Only its author", "void execute", `${homedir()}/`]) assert.ok(!bytes.includes(text), text);
});

test("another site cannot join, nor reach a game on loopback under a name of its own", async (t) => {
  const { url, server } = await serve(t, ["--listen", "ws://127.0.0.1:0"]);
  assert.equal(await statusOf(url, { ...UPGRADE, origin: new URL(url).origin }), 101);
  assert.equal(await statusOf(url, { ...UPGRADE, origin: "https://game.example" }), 403);
  await server.says(/refused a browser.*X-Forwarded-Host.*game\.example/);
  assert.equal(
    await statusOf(url, { ...UPGRADE, origin: "https://game.example", "x-forwarded-host": "game.example" }),
    101,
  );

  const named = { host: "game.example", origin: "http://game.example" };
  const ask = async (/** @type {string} */ url) => [
    await statusOf(url, { ...UPGRADE, ...named }),
    await statusOf(`${url}world.wasm`, named),
  ];
  assert.deepEqual(await ask(url), [403, 403]);
  assert.deepEqual(await ask((await serve(t, ["--listen", "ws://127.0.0.1:0", "--guests"])).url), [101, 200]);
});

test("what --web lacks is named, with its remedy", async (t) => {
  const rustc = joinPath(scratch(t), "rustc");
  writeFileSync(rustc, '#!/bin/sh\nif [ "$1" = --print ]; then echo /nowhere; else exec rustc "$@"; fi\n');
  chmodSync(rustc, 0o755);
  /** @type {[Process, RegExp][]} */
  const cases = [
    [new Process(t, build(RINK), ["serve", "--web"]), /nslc build FILE.nsl --web/],
    [new Process(t, world, ["serve", "--web", "--listen", "quic://127.0.0.1:0"]), /--listen wss:/],
    [new Process(t, nslc, ["serve", RINK, "--web"], { RUSTC: rustc }), /rustup target add wasm32-unknown-unknown/],
  ];
  for (const [command, remedy] of cases) {
    assert.equal(await command.ended, 2);
    assert.match(command.stderr, remedy);
  }
});
