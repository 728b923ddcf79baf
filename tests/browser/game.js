// What the tests of the game's page share.

import assert from "node:assert/strict";
import { request } from "node:http";
import { open, until } from "./harness.js";

/**
 * @import { BrowserContextOptions, Page } from "playwright-core"
 * @import { Test } from "./harness.js"
 */

export const RINK = "tests/browser/rink.nsl";
/**
 * A whole program, with no players and no camera.
 * @param {string} color
 */
export const spot = (color) =>
  `class Spot { void execute() { wait; } draw { circle(vec2(7, 7), 1, ${color}); } }\nnew Spot();\n`;
export const MARKUP = '<img src=x onerror=alert(1)>"&amp;';
export const [RED, GREEN, BLUE, MAGENTA] = [0xff0000, 0x00ff00, 0x0000ff, 0xff00ff];
/** Five pixels to one of the rink's units, whatever the overlay takes of the height. */
const viewport = { width: 500, height: 500 };

/**
 * @param {Page} page
 * @param {string} state
 */
export const reach = (page, state) => page.waitForSelector(`body[data-state=${state}]`, { state: "attached" });

/**
 * @param {Test} test
 * @param {string} url
 * @param {BrowserContextOptions} options
 */
export async function join(test, url, options = {}, state = "playing") {
  const page = await open(test, url, { viewport, ...options });
  await reach(page, state);
  return page;
}

/**
 * The middle of what has a colour on the canvas, in the rink's units.
 * @param {Page} page
 * @param {number} color
 */
export function find(page, color) {
  return page.evaluate((color) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const { data, width } =
      canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? new ImageData(1, 1);
    let [x, y, count] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (((data[4 * pixel] << 16) | (data[4 * pixel + 1] << 8) | data[4 * pixel + 2]) !== color) continue;
      [x, y, count] = [x + (pixel % width), y + Math.floor(pixel / width), count + 1];
    }
    return count === 0
      ? null
      : { x: Math.round(x / count / 5), y: Math.round(30 + (y / count - canvas.height / 2) / 5) };
  }, color);
}

/**
 * @param {Page} page
 * @param {number} color
 * @param {number} x
 * @param {number} y
 */
export function see(page, color, x, y) {
  return until(`${color.toString(16)} at ${x}, ${y}`, async () => {
    const found = await find(page, color);
    return found?.x === x && found.y === y;
  });
}

/**
 * Holds a key until each page shows the ship at a place.
 * @param {Page[]} pages The first is the player's.
 * @param {string} key
 * @param {[color: number, x: number, y: number]} goal
 */
export async function steer(pages, key, ...goal) {
  await pages[0].keyboard.down(key);
  for (const page of pages) await see(page, ...goal);
  await pages[0].keyboard.up(key);
}

/**
 * Waits until an element's text holds some words.
 * @param {Page} page
 * @param {string} selector
 * @param {string} words
 */
export const read = (page, selector, words) =>
  until(`"${words}" in ${selector}`, async () => (await page.textContent(selector))?.includes(words));

/**
 * One of the overlay's figures.
 * @param {Page} page
 * @param {string} id
 */
export const figure = async (page, id) => Number.parseFloat((await page.textContent(`#${id}`)) ?? "");

/** @param {Page} page */
export async function assertNoMarkup(page) {
  assert.equal(await page.locator("img").count(), 0);
}

/** The headers that ask for a WebSocket. */
export const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==",
};

/**
 * The status of the answer to a request with these headers, which a browser would not let a page set.
 * @param {string} url
 * @param {Record<string, string>} headers
 * @returns {Promise<number | undefined>}
 */
export function statusOf(url, headers = {}) {
  return new Promise((resolve, reject) => {
    const take = (/** @type {import("node:http").IncomingMessage} */ { statusCode, socket }) => {
      socket.destroy();
      resolve(statusCode);
    };
    request(url, { headers }).on("response", take).on("upgrade", take).on("error", reject).end();
  });
}
