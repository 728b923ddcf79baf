// What the user has chosen, which the page's address keeps, and what the debugger has answered.

import { program } from "./api.js";

/**
 * @import { Progress, View } from "./api.js"
 * @typedef {typeof state} State
 */

export const KINDS = ["input", "event", "line", "fault"];

/** The part that the address keeps. */
const DEFAULTS = {
  recording: 0,
  frame: program.recordings[0].first,
  /** The key of the chosen object. Empty texts mean none. */
  object: "",
  region: "",
  player: "",
  query: "",
  tab: "log",
  follow: false,
  /** The middle of the map and its scale, once the user has moved it. */
  map: /** @type {number[]} */ ([]),
  /** The frames on the timeline, once the user has zoomed it. */
  range: /** @type {number[]} */ ([]),
  kinds: KINDS,
  hidden: /** @type {string[]} */ ([]),
  /** An object's key, its name and a path, for each. */
  plots: /** @type {string[][]} */ ([]),
  /** The paths that are unfolded, and how many parts of each are shown. */
  open: /** @type {Record<string, number>} */ ({}),
};

export const state = {
  ...DEFAULTS,
  /** 1 while it plays, and -1 while it plays backwards. */
  direction: 0,
  isDragging: false,
  /** The last answer. It may lag behind the choices. */
  view: /** @type {View | null} */ (null),
  /** @type {Progress[]} */
  progress: program.recordings.map(({ first }) => ({
    reached: first,
    isComplete: false,
    divergence: null,
    keyframes: 0,
    keyframeBytes: 0,
  })),
  /** Why the last request failed. */
  trouble: "",
};

const isText = (/** @type {unknown} */ value) => typeof value === "string";
const isCount = (/** @type {unknown} */ value) => Number.isSafeInteger(value) && Number(value) >= 0;
/** @type {(value: unknown, isElement: (element: unknown) => boolean, length?: number) => boolean} */
const isList = (value, isElement, length) =>
  Array.isArray(value) && value.every(isElement) && (length ?? value.length) === value.length;

/** @type {Record<string, (value: any) => boolean>} An address may have been edited, or be for other recordings. */
const CHECKS = {
  recording: (value) => isCount(value) && value < program.recordings.length,
  frame: isCount,
  object: (value) => /^[0-9a-f]{40}$/.test(value),
  tab: (value) => ["log", "messages"].includes(value) || (value === "differences" && program.recordings.length > 1),
  follow: (value) => value === true,
  map: (value) => isList(value, Number.isFinite, 3) && value[2] > 0,
  range: (value) => isList(value, Number.isFinite, 2) && value[0] < value[1],
  kinds: (value) => isList(value, isText),
  hidden: (value) => isList(value, isText),
  plots: (value) => isList(value, (plot) => isList(plot, isText, 3)),
  open: (value) => value?.constructor === Object && Object.values(value).every(isCount),
};

/** @returns {typeof DEFAULTS} */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = Object.entries(DEFAULTS).map(([name, fallback]) => {
    try {
      const value = isText(fallback) ? given.get(name) : JSON.parse(given.get(name) ?? "null");
      return [name, value !== null && (CHECKS[name]?.(value) ?? true) ? value : fallback];
    } catch {
      return [name, fallback];
    }
  });
  return Object.fromEntries(read);
}

function address() {
  const kept = Object.entries(DEFAULTS).flatMap(([name, fallback]) => {
    const value = state[/** @type {keyof State} */ (name)];
    const isDefault = name !== "frame" && JSON.stringify(value) === JSON.stringify(fallback);
    return isDefault ? [] : [[name, typeof value === "string" ? value : JSON.stringify(value)]];
  });
  return `#${new URLSearchParams(kept)}`;
}

/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 200;
let addressTimer = 0;

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  if (address() !== location.hash) history.replaceState(null, "", address());
}

/** @type {[(keyof State)[], () => void][]} */
const listeners = [];

/**
 * Calls `listener` now, and whenever one of these parts has changed.
 * @param {(keyof State)[]} parts
 * @param {() => void} listener
 */
export function watch(parts, listener) {
  listeners.push([parts, listener]);
  listener();
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const parts = /** @type {(keyof State)[]} */ (Object.keys(changes)).filter((part) => changes[part] !== state[part]);
  Object.assign(state, changes);
  if (parts.some((part) => part in DEFAULTS)) addressTimer ||= window.setTimeout(writeAddress, ADDRESS_DELAY);
  for (const [watched, listener] of listeners) if (watched.some((part) => parts.includes(part))) listener();
}

/**
 * A change that the browser's Back button undoes. One of frame stops the playing.
 * @param {Partial<State>} changes
 */
export function jump(changes) {
  writeAddress();
  update("frame" in changes ? { ...changes, direction: 0 } : changes);
  if (address() !== location.hash) history.pushState(null, "", address());
}

/**
 * Chooses an object from the map or a list, or with "", none.
 * @param {string} key
 */
export function choose(key) {
  jump({ object: key, tab: state.tab === "differences" ? state.tab : key ? "messages" : "log" });
}

/** The recording that is shown, with how far it has been indexed. */
export function recording() {
  const progress = state.progress[state.recording];
  const shown = program.recordings[state.recording];
  return { ...shown, ...progress, last: progress.isComplete ? progress.reached : shown.last };
}

/** The nearest to the chosen frame that can be shown now. */
export function frameNow() {
  const { first, reached } = recording();
  return Math.max(first, Math.min(state.frame, reached));
}

/**
 * Makes `work` run whenever the result is called, but never twice at once: calls that come meanwhile cause one more run.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(report);
    }
    isRunning = false;
  };
}

/** @param {unknown} error */
export function report(error) {
  // Any other kind is a mistake of the page's own.
  if (!(error instanceof Error) || error.name !== "Error") reportError(error);
  update({ trouble: error instanceof Error ? error.message : String(error), direction: 0 });
}

export const hasFreshAddress = location.hash.length <= 1;
Object.assign(state, readAddress());
addEventListener("popstate", () => update({ ...readAddress(), direction: 0 }));
