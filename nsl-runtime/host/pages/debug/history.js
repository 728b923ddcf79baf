// Searches through time for a change of one value.

import { byId } from "../shared/dom.js";
import { ask } from "./api.js";
import { grouped, textButton } from "./phrase.js";
import { frameNow, jump, recording, report, state, update, watch } from "./state.js";

/** @import { Toward } from "./api.js" */

/** The path of where an object is, which changes when it is made, moves or has gone. */
export const REGION = ":region";
const ALIVE = ":alive";

const NOTE_MILLISECONDS = 6000;
const task = byId("task", HTMLOutputElement);
/** Counts the searches, so that an old one can tell that it has been given up. */
let searches = 0;
let isSearching = false;

/** Gives up the search, and says whether there was one. */
export function stopSearch() {
  const wasSearching = isSearching;
  searches++;
  isSearching = false;
  task.replaceChildren();
  return wasSearching;
}

/** @param {string} text */
export function note(text) {
  stopSearch();
  const mine = searches;
  task.replaceChildren(text);
  setTimeout(() => mine === searches && stopSearch(), NOTE_MILLISECONDS);
}

/**
 * As the user would write it.
 * @param {string} path
 */
export function pathName(path) {
  return path.replace(/^\d+:[^:]*:|^:/, "");
}

/**
 * The frame in which an object was made, which its key begins with.
 * @param {string} key
 */
export function birthOf(key) {
  return [14, 12, 10, 8, 6].reduce((frame, at) => frame * 256 + Number.parseInt(key.slice(at, at + 2), 16), 0);
}

/**
 * Gives the nearest frame from `frame` on in which the value changes, null if there is none, and undefined if the user
 * gives up.
 * @param {string} path
 * @param {number} frame
 * @param {Toward} toward
 * @param {(sample: import("./api.js").Sample) => boolean} isWanted
 */
async function search(path, frame, toward, isWanted = () => true) {
  // Another frame would end the search.
  update({ direction: 0 });
  stopSearch();
  isSearching = true;
  const [mine, { object }] = [searches, state];
  const floor = Math.max(birthOf(object), recording().first);
  const progress = document.createTextNode("");
  task.replaceChildren(progress, textButton("Stop", stopSearch));
  while (toward === "past" ? frame >= floor : frame <= recording().last) {
    progress.data = `Searching ${pathName(path)}, at frame ${grouped(frame)}… `;
    if (frame > recording().reached) {
      await new Promise((resume) => setTimeout(resume, 100));
      if (mine === searches) continue;
      return undefined;
    }
    const stretch = await ask("history", { recording: state.recording, object, path, frame, toward });
    if (mine !== searches) return undefined;
    const found = stretch.changes.filter(([, sample]) => isWanted(sample)).at(toward === "past" ? -1 : 0);
    if (found) return found[0];
    if (toward === "future" && stretch.hasGone) break;
    frame = toward === "past" ? stretch.first - 1 : stretch.last + 1;
  }
  return null;
}

/**
 * Goes to the last frame before this one in which a value of the chosen object changed, or to the next.
 * @param {string} path
 * @param {Toward} toward
 */
export function goToChange(path, toward) {
  search(path, frameNow() + (toward === "past" ? -1 : 1), toward).then((frame) => {
    if (frame === undefined) return;
    const name = pathName(path);
    if (frame === null) return note(`${name} does not change ${toward === "past" ? "before" : "after"} this frame`);
    jump({ frame });
    if (frame === Math.max(birthOf(state.object), recording().first)) note(`${name} had that value from the start`);
    else stopSearch();
  }, fail);
}

/** Goes to the frame in which the chosen object ends. */
export function goToEnd() {
  const start = state.view?.object?.state ? frameNow() : Math.max(birthOf(state.object), recording().first);
  search(ALIVE, start, "future", (sample) => sample === "false").then((frame) => {
    if (frame === undefined) return;
    if (frame === null) return note("It does not end in this recording");
    stopSearch();
    jump({ frame });
  }, fail);
}

/** @param {unknown} error */
function fail(error) {
  stopSearch();
  report(error);
}

watch(["object", "recording", "frame"], stopSearch);
