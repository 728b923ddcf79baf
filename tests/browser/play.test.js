// `play`: the page with native clients.

import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join as joinPath } from "node:path";
import { test } from "node:test";
import {
  assertNoMarkup,
  figure,
  find,
  GREEN,
  join,
  MAGENTA,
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
import { BUILD_PATIENCE, build, nslc, open, Process, scratch, until } from "./harness.js";

/** @import { Test } from "./harness.js" */

const world = build(RINK);
/** So that a busy machine drops nobody. */
const LENIENT = ["--history", "100000"];

/**
 * @param {Test} t
 * @param {string[]} options
 */
const play = (t, ...options) => new Process(t, world, ["play", "--no-open", ...options]);

test("keys and the pointer in one tab are seen in another, and the game is recorded", async (t) => {
  const recording = joinPath(scratch(t), "game.nslr");
  const game = play(t, "--record", recording, "--hash", ...LENIENT);
  const ann = await join(t, await game.url());
  const bob = await join(t, await game.url());
  assert.deepEqual([await ann.title(), await bob.title()], ["rink · player-1", "rink · player-2"]);
  await see(bob, RED, 20, 10);
  await steer([ann, bob], "ArrowRight", RED, 95, 10);
  await steer([bob, ann], "KeyS", GREEN, 20, 55);
  const height = (await ann.locator("canvas").boundingBox())?.height ?? 0;
  await ann.mouse.click(100, height / 2 + 50, { button: "right" });
  await see(bob, MAGENTA, 20, 40);
  assert.deepEqual([await figure(ann, "desyncs"), await figure(ann, "objects")], [0, 2]);
  assert.ok((await figure(ann, "down")) > 0 && (await figure(ann, "up")) > 0);

  await bob.close();
  await until("the second ship to go", async () => !(await find(ann, GREEN)));
  assert.equal(await game.stop(), 0);
  assert.match(game.stdout, /^player-1 joins\nplayer-2 joins\nplayer-2 leaves\nframe \d+ hash/);
  await read(ann, "#banner", "Waiting for the game");
  const replay = new Process(t, world, ["replay", recording, "--hash"]);
  assert.deepEqual([await replay.ended, replay.stdout], [0, game.stdout]);
});

test("added latency and loss show in the overlay, and the game stays right", async (t) => {
  const url = await play(t, ...LENIENT).url();
  const [ann, bob] = [await join(t, url), await join(t, url)];
  await ann.fill("#latency", "400");
  await ann.fill("#loss", "5");
  await until("a long round trip", async () => (await figure(ann, "round-trip")) >= 390);
  await until("a long prediction", async () => (await figure(ann, "lead")) >= 12);
  await until("a short round trip beside it", async () => (await figure(bob, "round-trip")) < 200);
  await until("a rollback", async () => {
    await bob.keyboard.press("ArrowLeft");
    return (await figure(ann, "rollbacks")) > 0;
  });
  await steer([bob, ann], "ArrowRight", GREEN, 95, 20);
  // A click on a slider must not leave the arrow keys with it.
  await ann.click("#loss", { position: { x: 2, y: 8 } });
  await steer([ann, bob], "ArrowRight", RED, 95, 10);
  assert.deepEqual([await ann.inputValue("#loss"), await figure(ann, "desyncs")], ["0", 0]);
});

test("names, faults and reasons are shown, and only as text", async (t) => {
  const game = play(t, "--name", MARKUP, ...LENIENT);
  const page = await join(t, await game.url());
  assert.equal(await page.textContent("#player"), MARKUP);
  await see(page, RED, 20, 10);
  await page.keyboard.press("KeyM");
  await read(page, "#notices", "an object of Ship is not drawn");
  await page.keyboard.press("KeyF");
  await read(page, "#notices", MARKUP);
  await read(page, "#notices", "| if down.key == Key.F");

  const other = await join(t, await game.url());
  await see(other, GREEN, 20, 20);
  await other.keyboard.press("KeyK");
  await read(other, "#banner", `Kicked from the game: ${MARKUP}`);
  await other.fill("#name", MARKUP);
  await other.keyboard.press("Enter");
  await read(other, "#banner", `The name is in use: ${MARKUP}`);
  await other.fill("#name", "Zoë");
  await other.keyboard.press("Enter");
  await read(other, "#player", "Zoë");
  await Promise.all([page, other].map(assertNoMarkup));
  assert.equal(await game.stop(), 3);
});

test("an empty view says what to do", async (t) => {
  const page = await join(t, await play(t, "--set", "SEATS=false").url());
  await read(page, "#notices", "--view-all");
});

test("a tab too many is told so", async (t) => {
  const url = await play(t, "--set", "SEATS=false", ...LENIENT).url();
  const first = await join(t, url);
  await first.evaluate(async () => {
    // With one name they are all turned away by the server, and cost little.
    for (let tab = 1; tab < 64; tab++) {
      const socket = new WebSocket(`ws://${location.host}/tab`);
      socket.onopen = () => socket.send("player-1");
      await new Promise((resolve) => socket.addEventListener("message", resolve));
    }
  });
  await read(await join(t, url, {}, "closed"), "#banner", "64 tabs are open already");
});

test("other origins and hosts are refused", async (t) => {
  const game = play(t);
  const url = await game.url();
  const { origin, port } = new URL(url);
  /** @type {[string, Record<string, string>, number][]} */
  const cases = [
    ["", { host: `localhost:${port}` }, 200],
    ["", { host: `game.example:${port}` }, 403],
    ["", { host: `127.0.0.1.example:${port}` }, 403],
    ["game.json", { "sec-fetch-site": "cross-site" }, 403],
    ["Cargo.toml", {}, 404],
    ["tab", { ...UPGRADE, origin }, 101],
    ["tab", { ...UPGRADE, origin: "null" }, 403],
    ["tab", { ...UPGRADE, origin: "http://127.0.0.1" }, 403],
  ];
  for (const [path, headers, status] of cases) {
    assert.equal(await statusOf(url + path, headers), status, JSON.stringify(headers));
  }

  const elsewhere = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  t.after(() => elsewhere.close());
  await once(elsewhere, "listening");
  const page = await open(t, `http://127.0.0.1:${Object(elsewhere.address()).port}/`);
  const outcome = await page.evaluate(
    (address) =>
      new Promise((resolve) =>
        Object.assign(new WebSocket(address), { onopen: () => resolve("open"), onerror: () => resolve("refused") }),
      ),
    `ws://127.0.0.1:${port}/tab`,
  );
  assert.equal(outcome, "refused");
});

test("wrong usage is named, before any page is served", async (t) => {
  const taken = new URL(await play(t).url()).host;
  /** @type {[string[], RegExp][]} */
  const cases = [
    [["--listen", "0.0.0.0:0"], /only on loopback/],
    [["--listen", "ws://127.0.0.1:0"], /no address for a page/],
    [["--listen", taken], /cannot listen on/],
    [[taken, "--seed", "1"], /cannot be used with/],
    [["--set", "NOPE=1"], /NOPE/],
    [[`ws://${taken}`], /127\.0\.0\.1/],
  ];
  for (const [options, cause] of cases) {
    const game = play(t, ...options);
    assert.equal(await game.ended, 2, game.stderr);
    assert.match(game.stderr, cause);
    assert.doesNotMatch(game.stderr, /^listening/m);
  }
});

test("a given server is joined with a token for each tab, over QUIC with loss", async (t) => {
  const variables = { NSL_TOKEN_SECRET: "a secret of at least thirty-two bytes" };
  const minting = new Process(t, world, ["token", "ann", "bob"], variables);
  await minting.ended;
  const options = ["serve", "--listen", "quic://127.0.0.1:0", "--metrics", "off", ...LENIENT];
  const server = new Process(t, world, options, variables);
  const where = [await server.says(/^listening (\S+)\n/m), "--pin", await server.says(/^fingerprint (\S+)\n/m)];
  const game = new Process(t, world, ["play", "--no-open", ...where], { NSL_TOKEN: minting.stdout });
  const [ann, bob] = [await join(t, await game.url()), await join(t, await game.url())];
  assert.deepEqual([await ann.textContent("#player"), await bob.textContent("#player")], ["ann", "bob"]);
  await read(await join(t, await game.url(), {}, "closed"), "#banner", "log in with a token");
  await bob.fill("#loss", "20");
  await steer([ann, bob], "ArrowDown", RED, 20, 55);
  assert.equal(await game.stop(), 0);
  await until("both to leave", () => /ann leaves/.test(server.stdout) && /bob leaves/.test(server.stdout));
});

test("--watch opens one page, which comes back after each save", async (t) => {
  const folder = scratch(t);
  const [source, opener, opened] = ["spot.nsl", "xdg-open", "opened"].map((name) => joinPath(folder, name));
  const save = (/** @type {string} */ color) => writeFileSync(source, spot(color));
  writeFileSync(opener, '#!/bin/sh\necho "$1" >> "$(dirname "$0")/opened"\n');
  writeFileSync(opened, "");
  chmodSync(opener, 0o755);
  save("0xff0000");
  const options = ["play", source, "--watch", "--record", joinPath(folder, "game.nslr"), ...LENIENT];
  const game = new Process(t, nslc, options, { PATH: folder + delimiter + process.env.PATH });
  await game.says(/^listening/m, BUILD_PATIENCE);
  const page = await join(t, await game.url());
  // It has no players and no camera, and is shown all the same.
  await see(page, RED, 50, 30);
  await read(page, "#notices", "Watching only");
  await page.getByLabel("Dismiss").click();
  await page.fill("#latency", "200");

  save("nonsense");
  await game.says(/the last good world keeps running/);
  await reach(page, "playing");
  save("0x00ff00");
  await game.says(/listening.*listening/s, BUILD_PATIENCE);
  await see(page, GREEN, 50, 30);
  assert.equal(readFileSync(opened, "utf8"), `${await game.url()}\n`);
  await read(page, "#notices", "Watching only");
  await until("the latency to be kept", async () => (await figure(page, "round-trip")) >= 190);

  // Drawing is no part of the fingerprint, so the new program plays the old game.
  const replay = new Process(t, nslc, [
    "debug",
    source,
    await game.says(/recording is now `(.*game\.1\.nslr)`/),
    "--no-open",
  ]);
  const { recordings } = await (await fetch(`${await replay.url()}api/program`)).json();
  assert.ok(recordings[0].last > 0 && recordings[0].flaw === null, JSON.stringify(recordings));

  const stranger = play(t, await game.says(/.*can join at (\S+)\n/s));
  await read(await join(t, await stranger.url(), {}, "closed"), "#banner", "a different program");
  assert.equal(await stranger.ended, 2);
  assert.match(stranger.stderr, /a different program/);
});

test("texts take up room, and shapes that stand still do not glide when another goes", async (t) => {
  const page = await join(t, await play(t).url());
  const seen = await page.evaluate(async (root) => {
    const { Stage } = await import(`${root}play/stage.js`);
    const { boundsOf, CIRCLE, TEXT } = await import(`${root}shared/scene.js`);
    const plain = { color: 0xff, stroke: null, anchor: null, before: null };
    const stage = new Stage(document.body.appendChild(document.createElement("canvas")));
    const show = (/** @type {number} */ frame, /** @type {number[]} */ places) => {
      const owner = { idLow: 1, idHigh: 0, shapes: /** @type {object[]} */ ([]) };
      owner.shapes = places.map((x) => ({ ...plain, kind: CIRCLE, numbers: [x, 0, 1], owner }));
      stage.show({ frame, camera: null, objects: [owner], world: owner.shapes }, 1000 * frame);
      return stage.scene.world.map((/** @type {{ before: number[] | null }} */ shape) => shape.before?.[0]);
    };
    show(1, [1, 2, 3, 4]);
    const boxes = [0, 1].map((align) => boundsOf([{ kind: TEXT, numbers: [0, 0, 10, align], text: "some words" }]));
    return { glidesFrom: show(2, [1.5, 3, 4]), boxes };
  }, page.url());
  assert.deepEqual(seen.glidesFrom, [1, 3, 4]);
  const [left, right] = seen.boxes;
  assert.ok(left.width > 30 && left.width < 100, `a width of ${left.width}`);
  assert.deepEqual([left.x, right.x, left.y, left.height], [left.width / 2, -left.width / 2, 0, 10]);
});
