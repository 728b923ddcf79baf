// The replay debugger, on recordings of camp.nsl.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { RINK } from "./game.js";
import { build, open, Process, scratch, until } from "./harness.js";

/**
 * @import { Page } from "playwright-core"
 * @import { Test } from "./harness.js"
 */

const camp = build("tests/browser/camp.nsl");
const PLAYER = "<i>ann</i>";
const SCRIPT = [
  { frame: 5, client: PLAYER, join: true },
  { frame: 20, client: PLAYER, input: "Push", fields: { by: 4 } },
];

/**
 * Gives the path of a new recording.
 * @param {Test} t
 * @param {string[]} options
 * @param {object[]} script
 */
function record(t, options = [], script = SCRIPT, world = camp) {
  const [inputs, path] = ["inputs.jsonl", "camp.nslr"].map((name) => join(scratch(t), name));
  writeFileSync(inputs, script.map((line) => JSON.stringify(line)).join("\n"));
  const ran = spawnSync(world, ["run", "--frames", "200", "--inputs", inputs, "--record", path, ...options]);
  assert.ok(ran.status === 0 || ran.status === 3, String(ran.stderr));
  return path;
}

/**
 * @param {Test} t
 * @param {string[]} options
 */
async function debug(t, ...options) {
  const process = new Process(t, camp, ["debug", ...options, "--no-open"]);
  const page = await open(t, await process.url(), { viewport: { width: 1400, height: 900 } });
  await reads(page, "#progress", /keyframe/);
  await reads(page, "#hash", /^[0-9a-f]{16}$/);
  return { process, page };
}

/**
 * Waits until an element has a text, or until a list of them has a list.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp | string[]} wanted
 */
async function reads(page, selector, wanted) {
  let found = /** @type {string[]} */ ([]);
  const fits = async () => {
    const texts = await page.locator(selector).filter({ visible: true }).allInnerTexts();
    found = texts.map((text) =>
      text
        .replace(/#[0-9a-f]{4}\b/g, "#")
        .replace(/\s+/g, " ")
        .trim(),
    );
    return wanted instanceof RegExp ? wanted.test(found.join("\n")) : isDeepStrictEqual(found, [wanted].flat());
  };
  await until(selector, fits).catch(() => assert.fail(`${selector} is ${JSON.stringify(found)}, not ${wanted}`));
}

/** @type {(page: Page, frame: number) => Promise<unknown>} */
const isAt = (page, frame) =>
  until(`frame ${frame}`, async () => (await page.inputValue("#frame")) === String(frame) && (await isStill(page)));

/** @param {Page} page */
async function isStill(page) {
  return (await page.getAttribute("body", "aria-busy")) === "false";
}

/** @type {(page: Page, frame: number) => Promise<unknown>} */
async function goTo(page, frame) {
  await page.keyboard.press("g");
  await page.keyboard.type(`${frame}\n`);
  return isAt(page, frame);
}

/** @type {(page: Page, query: string) => Promise<void>} Chooses the first object of a class. */
async function find(page, query) {
  await page.keyboard.press("/");
  await page.keyboard.type(`${query}\n`);
  await reads(page, "#object-name", new RegExp(`^${query}`));
}

const row = (/** @type {string} */ path) => `.row[data-path=${JSON.stringify(path)}]`;

/** @type {(page: Page, path: string, title: string) => Promise<void>} */
const act = (page, path, title) => page.click(`${row(path)} [title*="${title}"]`);

/**
 * The middle of the pixels of a canvas that have a colour, on the page.
 * @param {Page} page
 * @param {string} selector
 * @param {string} color As CSS gives it.
 */
function whereIs(page, selector, color) {
  const search = (/** @type {HTMLCanvasElement} */ canvas, /** @type {number[]} */ wanted) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let [x, y, count] = [0, 0, 0];
    for (let at = 0; at < pixels.length / 4; at++) {
      if (wanted.some((channel, place) => pixels[4 * at + place] !== channel)) continue;
      [x, y, count] = [x + (at % canvas.width), y + Math.floor(at / canvas.width), count + 1];
    }
    const { left, top } = canvas.getBoundingClientRect();
    return count > 0 ? { x: left + x / count, y: top + y / count, count } : null;
  };
  return page.locator(selector).evaluate(search, color.match(/\d+/g)?.map(Number) ?? []);
}

/** @type {(page: Page, name: string) => ReturnType<typeof whereIs>} Where the dot of a class's one object is. */
async function dotOf(page, name) {
  const color = await page.getByTitle(`Show ${name} on`).evaluate((box) => box.style.accentColor);
  return whereIs(page, "#map", color);
}

test("debug: the timeline steps, plays and scrubs both ways, to the frames of the run", async (t) => {
  const { page } = await debug(t, record(t));
  await reads(page, "#classes li", ["Cub 0", "Fire 1", "Hero 1", "Lobby server 1", "Scout 1", "Wolf 1"]);
  await reads(page, "#kinds label", ["Inputs 2", "Events 3", "Prints 1", "Faults 1"]);
  await find(page, "Hero");
  for (const [key, frame] of /** @type {[string, number][]} */ ([
    ["End", 200],
    ["ArrowLeft", 199],
    ["Shift+ArrowLeft", 169],
    ["{", 121],
    ["[", 91],
    ["ArrowRight", 92],
    ["Home", 0],
    ["]", 5],
    ["]", 20],
  ])) {
    await page.keyboard.press(key);
    await isAt(page, frame);
    await reads(page, `${row("age")} .now`, String(frame));
  }

  const box = (await page.locator("#timeline").boundingBox()) ?? assert.fail();
  const xOf = (/** @type {number} */ frame) => box.x + 8 + ((box.width - 16) * frame) / 200;
  await page.mouse.move(xOf(10), box.y + 8);
  await page.mouse.down();
  for (const frame of [130, 40, 100]) {
    await page.mouse.move(xOf(frame), box.y + 8, { steps: 5 });
    await page.mouse.up();
    await reads(page, `${row("age")} .now`, String(frame));
    await page.mouse.down();
  }
  await page.mouse.up();
  await reads(page, "#classes li >> nth=0", "Cub 3");

  const fault = (await whereIs(page, "#timeline", "255, 92, 106")) ?? assert.fail("no fault is marked");
  await page.mouse.click(fault.x + 3, fault.y);
  await isAt(page, 121);
  await page.selectOption("#speed", "4×");
  await page.click("#play");
  await isAt(page, 200);
  await page.keyboard.press("Shift+Space");
  await isAt(page, 0);
  await reads(page, `${row("age")} .now`, "0");
});

test("debug: the map pans and zooms, and a click chooses an object", async (t) => {
  const { page } = await debug(t, record(t));
  const wolf = await until("the wolf", () => dotOf(page, "Wolf"));
  await page.mouse.move(wolf.x - 200, wolf.y - 50);
  await page.mouse.down();
  await page.mouse.move(wolf.x - 260, wolf.y - 80, { steps: 3 });
  await page.mouse.up();
  const isNear = async (/** @type {number} */ x, /** @type {number} */ y) => {
    const dot = await dotOf(page, "Wolf");
    return dot && Math.hypot(dot.x - x, dot.y - y) < 2.5;
  };
  await until("the pan", () => isNear(wolf.x - 60, wolf.y - 30));
  await page.mouse.wheel(0, 400 * Math.LN2);
  await until("the zoom", () => isNear(wolf.x - 160, wolf.y - 55));
  await page.mouse.click(wolf.x - 158, wolf.y - 54);
  await reads(page, "#object-name", /^Wolf #[0-9a-f]{16}/);

  await page.click(`${row("prey")} a`);
  await reads(page, "#object-name", /^Hero/);
  await page.goBack();
  await reads(page, "#object-name", /^Wolf/);
  await page.getByTitle("Show Wolf on").uncheck();
  await until("the wolf to be hidden", async () => (await dotOf(page, "Wolf")) === null);
});

test("debug: an object shows its changes, mail, messages and calls, and all text as text", async (t) => {
  const { page } = await debug(t, record(t));
  await find(page, "Hero");
  await goTo(page, 61);
  await reads(page, "#mailbox .row", "[0] Bite(damage: 2)");
  await page.keyboard.press("ArrowRight");
  await reads(page, "#fields .changed", ["pos (61, 4) was (60, 4)", "health 7 was 9", "age 62 was 61"]);
  await reads(page, "#mailbox .row", []);
  await reads(page, "#calls .call", [
    "Hero.patrol camp.nsl:54 steps 100 step 61 was 60",
    "Hero.execute camp.nsl:35 round 0",
  ]);
  await reads(page, "#source .marked", "yield; // the hero's place");
  await page.click("#calls .place >> nth=1");
  await reads(page, "#source .marked", /patrol\(100\)/);
  await reads(page, "#messages li", [
    `20 received Push(by: 4, sender: ${PLAYER})`,
    "31 received Bite(damage: 1) from Wolf#",
    "61 received Bite(damage: 2) from Wolf#",
    "91 received Bite(damage: 3) from Wolf#",
    '151 received Letter(text: "all quiet") from Scout#',
  ]);

  await goTo(page, 77);
  await page.click(`${row("ledger")} .name`);
  await reads(page, `${row("ledger[400]")}, .row.more`, ["[400] 7 was 0", "449 more…"]);
  await reads(page, row("debts"), 'debts 1{"<b>": 1} was {}');
  await reads(page, `${row("title")} .now`, '"<img src=x onerror=alert(1)>"');

  await page.click("#messages li >> nth=1 >> .reference");
  await reads(page, "#object-status", "It sleeps until frame 91.");
  await reads(
    page,
    "#messages li",
    /^31 made Cub#\n31 sent Bite\(damage: 1\) to Hero#\n31 event Howl\(count: 1\)\n61 /,
  );
  await page.getByText("go to its end").click();
  await isAt(page, 121);
  await reads(page, "#object-status", "It faulted in this frame: uncaught IndexOutOfBounds.");
  await reads(page, "#source .marked", /the wolf's fall/);
  await reads(page, "#calls .place", /^Wolf.stumble .*\nWolf.execute /);

  await page.getByRole("tab", { name: "Log" }).click();
  await page.getByLabel("Events").uncheck();
  await reads(page, "#log li", [
    `5 input ${PLAYER} joins`,
    `20 input ${PLAYER}: Push(by: 4)`,
    "121 print Wolf#: <script>alert(1)</script>",
    "121 fault Wolf#: uncaught IndexOutOfBounds at camp.nsl:86",
  ]);
  assert.equal(await page.locator("body :is(img, script, b)").count(), 0);
});

test("debug: a value leads to its changes and its plot, and the address keeps all that", async (t) => {
  const { page } = await debug(t, record(t));
  await find(page, "Hero");
  await goTo(page, 180);
  for (const frame of [92, 62, 32, 0]) {
    await act(page, "health", "last change");
    await isAt(page, frame);
  }
  await page.click(`${row("items")} .name`);
  await page.click(`${row("items[1]")} .name`);
  await act(page, "items[1].count", "next change");
  await isAt(page, 77);
  await act(page, "items[1].count", "next change");
  await reads(page, "#task", "items[1].count does not change after this frame");
  await act(page, "0:Hero.execute:round", "next change");
  await isAt(page, 101);

  await act(page, "health", "Plot");
  await until("the address", () => page.url().includes("plots"));
  await page.reload();
  await isAt(page, 101);
  await reads(page, `${row("items[1].count")} .now`, "2");
  await reads(page, '.plot[aria-busy="false"] .legend', "health × Hero# 4");
  const heights = await page.locator(".plot canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) =>
    [15, 45, 75, 150].map((frame) => {
      const column =
        canvas.getContext("2d")?.getImageData((canvas.width * frame) / 200, 0, 1, canvas.height).data ?? [];
      return [...column].findIndex((alpha, at) => at % 4 === 3 && alpha > 128) >> 2;
    }),
  );
  const healths = heights.map((y) => Math.round(10 - (6 * (y - heights[0])) / (heights[3] - heights[0])));
  assert.deepEqual(healths, [10, 9, 7, 4]);

  await page.goto(`${page.url().split("#")[0]}#frame=99999&object=${"f".repeat(40)}&map=[1]&range=null&tab=x&open=3`);
  await page.reload();
  await isAt(page, 200);
  await reads(page, "#no-object", /Click an object/);
});

test("debug: an address with too long a range, or too much unfolded, still opens", async (t) => {
  const { page } = await debug(t, record(t));
  await find(page, "Hero");
  await until("the address", () => page.url().includes("object="));
  const open = encodeURIComponent(JSON.stringify({ ["k".repeat(40_000)]: 1 }));
  await page.goto(`${page.url()}&range=[1e17,100000000000000016]&open=${open}`);
  await page.reload();
  await reads(page, "#object-name", /^Hero/);
  await page.click("#timeline", { position: { x: 8, y: 8 } });
  await page.keyboard.press("End");
  await reads(page, `${row("age")} .now`, "200");
});

test("debug: a page that outlives its command takes up the next one's program", async (t) => {
  const { page, process } = await debug(t, record(t));
  const again = ["--no-open", "--listen", await process.url().then((url) => new URL(url).host)];
  const rink = build(RINK);
  const recording = record(t, [], [SCRIPT[0]], rink);
  await process.stop();
  await new Process(t, rink, ["debug", recording, ...again]).url();
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("End")]);
  await reads(page, "#program", "rink");
});

test("debug: a search finds objects by class, identifier, field and text", async (t) => {
  const { page } = await debug(t, record(t));
  await goTo(page, 70);
  await find(page, "Wolf");
  const digits = (await page.innerText("#object-name .dim")).slice(-6);
  for (const [query, found] of Object.entries({
    Cub: ["Cub#", "Cub#"],
    [`#${digits}`]: ["Wolf#"],
    "pos.y >= 60": ["Fire# pos.y: 60", "Wolf# pos.y: 60"],
    "pos.y>=60 heat!=4": ["Fire# pos.y: 60 heat: 3"],
    ROPE: ['Hero# "<img src=x onerror=alert(1)>"'],
    "Hero health = 8": [],
  })) {
    await page.fill("#query", query);
    await reads(page, "#results li", found);
  }
  await page.fill("#query", "Wolf");
  await page.click("#to-end");
  await reads(page, "#found", "0 objects in frame 200");
  await goTo(page, 121);
  await reads(page, "#results li", "Wolf# (ends)");
  await page.fill("#query", "helth < 3");
  await reads(page, "#found", "no class has a field named `helth`");
});

test("debug: a player's client has its view, and ghosts until half a second after they were read", async (t) => {
  const { page } = await debug(t, record(t));
  await goTo(page, 114);
  await page.selectOption("#player", PLAYER);
  await reads(page, "#holdings", "1 controlled 1 held 1 ghost");
  await until("the wolf to fade", async () => (await dotOf(page, "Hero")) && !(await dotOf(page, "Wolf")));
  await page.click("#holdings .ghost");
  await page.click("#results li:has-text('Fire')");
  await reads(page, "#object-status", new RegExp(`${PLAYER} has a ghost of it`));
  await reads(page, "#fields .row:not(.private)", "heat 3");
  for (const [frame, holdings] of /** @type {[number, string][]} */ ([
    [115, "1 controlled 1 held 0 ghosts"],
    [4, "0 controlled 0 held 0 ghosts"],
    [6, "1 controlled 1 held 1 ghost"],
  ])) {
    await goTo(page, frame);
    await reads(page, "#holdings", holdings);
  }
});

test("debug: the map shows one region, and follows an object that migrates", async (t) => {
  const { page } = await debug(t, record(t, ["--region-delay", "3"]));
  await find(page, "Scout");
  await page.keyboard.press("f");
  await goTo(page, 141);
  await reads(page, "#object-status", /on its way to the region north/);
  await reads(page, "#results li", "Scout# (travels)");
  await goTo(page, 145);
  await reads(page, "#object-status", /in the region north/);
  await reads(page, "#classes li:not(.dim)", "Scout 1");
  await until("the scout alone", async () => (await dotOf(page, "Scout")) && !(await dotOf(page, "Hero")));
  await reads(page, "#messages li", [
    "140 moves from main to north",
    "142 arrives in north",
    '153 sent Letter(text: "all quiet") to Hero#',
    "153 awaits Hero#.strength",
    "158 received the answer from Hero#",
    "169 moves from north to main",
    "171 arrives in main",
  ]);
  await page.selectOption("#region", "main");
  await reads(page, "#classes li:not(.dim)", ["Cub 3", "Fire 1", "Hero 1", "Lobby server 1"]);
  await page.click('#object-status [title*="next change"]');
  await isAt(page, 169);
});

test("debug: two recordings open at the first frame, object and field that differ", async (t) => {
  const first = record(t);
  const { page, process } = await debug(t, first, record(t, ["--set", "NAILS=5"]));
  await process.says(/first differ in frame 77: Hero#\w{16}, field `items\[1\].count`: 2 against 5\n/);
  await isAt(page, 77);
  await reads(page, row("items[1].count"), "count 2 was 0 in B 5");
  await reads(page, "#differences", /frame 77. B has --set NAILS=5. .* 1 object: Hero# field items\[1\].count A2 B5$/);
  await page.keyboard.press("x");
  await reads(page, row("items[1].count"), "count 5 was 0 in A 2");
  await page.keyboard.press("ArrowLeft");
  await reads(page, "#differences", /In this frame they are the same.$/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("d");
  await reads(page, row("items[1].count"), "count 5 was 0 in A 2");

  for (const [other, verdict] of /** @type {[string, RegExp][]} */ ([
    [record(t, ["--frames", "150"]), /the same state in every frame that both have, 0 to 150/],
    [record(t, ["--set", "CUBS=2"]), /frame 31: Cub#\w+, where it is: not there against in "main"/],
    [
      record(t, [], [...SCRIPT, { frame: 44, client: PLAYER, input: "Wave" }]),
      /frame 44: how many inputs .*: 1 against 2/,
    ],
  ])) {
    await new Process(t, camp, ["debug", first, other, "--no-open"]).says(verdict);
  }
});

test("debug: a recording with a flaw opens as far as it is sound, and says why", async (t) => {
  const bytes = readFileSync(record(t));
  const [short, damaged] = ["short.nslr", "damaged.nslr"].map((name) => join(scratch(t), name));
  writeFileSync(short, bytes.subarray(0, -24 - 10 * 35 + 1));
  bytes[bytes.length - 24 - 20 * 35] ^= 1;
  writeFileSync(damaged, bytes);
  for (const [path, last, notice] of /** @type {[string, number, RegExp][]} */ ([
    [short, 190, /short.nslr is cut short; its last whole frame is 190/],
    [damaged, 180, /damaged.nslr past frame 180: it is damaged/],
    [record(t, ["--set", "IMPURE=true"]), 50, /frame 50 differs from the recording/],
    [record(t, ["--set", "CUBS=9", "--max-objects", "20"]), 60, /frame 60: the next would exceed the limit of 20/],
  ])) {
    const { page, process } = await debug(t, path);
    await process.says(notice);
    await reads(page, "#notices", notice);
    await page.keyboard.press("End");
    await isAt(page, last);
    assert.equal(await process.stop(), 0);
    await page.keyboard.press("Home");
    await reads(page, "#notices", /does not answer/);
  }
});

test("debug: a file that is no recording of this program is refused", async (t) => {
  const [empty, snapshot, missing] = ["empty", "snapshot", "missing"].map((name) => join(scratch(t), name));
  const good = record(t, ["--save", snapshot]);
  writeFileSync(empty, "");
  for (const [paths, message] of /** @type {[string[], RegExp][]} */ ([
    [[missing], /cannot read .*missing/],
    [[empty], /it is empty, not a replay/],
    [[snapshot], /it is a snapshot, not a replay/],
    [[good, record(t, [], [], build(RINK))], /a different program, `rink`/],
  ])) {
    const process = new Process(t, camp, ["debug", ...paths, "--no-open"]);
    assert.equal(await process.ended, 2);
    assert.match(process.stderr, message);
  }
});

test("debug: a recording that begins with a snapshot begins in its frame", async (t) => {
  const snapshot = join(scratch(t), "snapshot");
  record(t, ["--frames", "80", "--save", snapshot]);
  const { page } = await debug(t, record(t, ["--load", snapshot], []));
  await isAt(page, 80);
  await find(page, "Hero");
  await reads(page, "#messages li", /^91 received Bite/);
  await act(page, "health", "next change");
  await isAt(page, 92);
});

test("debug: any frame of an hour is right, with little memory for keyframes", async (t) => {
  const { page, process } = await debug(t, record(t, ["--frames", "108000"]), "--keyframe-memory", "1");
  const [{ keyframes, keyframeBytes }] = await (await fetch(`${await process.url()}api/progress`)).json();
  assert.ok(keyframes > 1 && keyframeBytes <= 2 ** 20, `${keyframes} keyframes take ${keyframeBytes} bytes`);
  await find(page, "Hero");
  for (const frame of [108000, 3, 54321, 54290, 107999, 20000]) {
    await goTo(page, frame);
    await reads(page, row("age"), `age ${frame} was ${frame - 1}`);
  }
  await act(page, "health", "last change");
  await isAt(page, 92);
  await page.keyboard.press("g");
  await page.keyboard.type("59:30\n");
  await isAt(page, 107100);

  // Neither a search that the user has moved on from, nor a plot of a few frames, plays the whole hour again.
  let letGo = () => {};
  const release = new Promise((resolve) => {
    letGo = () => resolve(null);
  });
  await page.route("**/api/history?*", async (route) => {
    await release;
    await route.continue();
  });
  await act(page, "health", "last change");
  await reads(page, "#task", /Searching/);
  await page.keyboard.press("ArrowRight");
  await reads(page, "#task", []);
  letGo();
  await page.unrouteAll({ behavior: "wait" });

  await until("the address", () => page.url().includes("frame=107101"));
  await page.goto(`${page.url()}&range=[107000,107200]`);
  /** @type {number[]} */
  const asked = [];
  page.on("request", (request) => {
    const { pathname, searchParams } = new URL(request.url());
    if (pathname === "/api/history") asked.push(Number(searchParams.get("frame")));
  });
  await act(page, "age", "Plot");
  await until("the address", () => page.url().includes("plots"));
  await page.reload();
  await reads(page, '.plot[aria-busy="false"] output', "107101");
  assert.ok(Math.min(...asked) >= 107000, `it asked for ${asked}`);
});

test("debug: another site cannot read a recording", async (t) => {
  const url = await new Process(t, camp, ["debug", record(t), "--no-open"]).url();
  const statusOf = async (/** @type {string} */ path, headers = {}) => (await fetch(url + path, { headers })).status;
  assert.equal(await statusOf("api/view"), 200);
  assert.equal(await statusOf("api/view", { origin: "http://elsewhere.test" }), 403);
  for (const query of ["frame=-1", "recording=1", "object=12", "object=%E2%82%AC"]) {
    assert.equal(await statusOf(`api/view?${query}`), 400, query);
  }
});
