// The keyboard, and the dialog that explains it.

import { byId, element } from "../shared/dom.js";
import { program } from "./api.js";
import { goToFirstDifference } from "./differences.js";
import { chooseNext } from "./finder.js";
import { stopSearch } from "./history.js";
import { fit, toggleFollow, zoom } from "./map.js";
import { choose, recording, state, update } from "./state.js";
import { changeSpeed, goToEdge, goToMark, step, togglePlay } from "./transport.js";

const help = byId("help", HTMLDialogElement);
const stride = (/** @type {KeyboardEvent} */ { shiftKey }) => (shiftKey ? recording().fps : 1);

/** @type {[string, string, Record<string, (event: KeyboardEvent) => unknown>][]} */
const KEYS = [
  [
    "Space",
    "play or pause; with Shift, backwards",
    { " ": (it) => togglePlay(it.shiftKey ? -1 : state.direction || 1) },
  ],
  [
    "← →",
    "a frame; with Shift, a second",
    { ArrowLeft: (it) => step(-stride(it)), ArrowRight: (it) => step(stride(it)) },
  ],
  ["Home End", "the first frame, the last", { Home: () => goToEdge("first"), End: () => goToEdge("last") }],
  ["[ ]", "the previous mark, the next", { "[": () => goToMark("past"), "]": () => goToMark("future") }],
  [
    "{ }",
    "the previous fault, the next",
    { "{": () => goToMark("past", ["fault"]), "}": () => goToMark("future", ["fault"]) },
  ],
  ["< >", "slower, faster", { "<": () => changeSpeed(-1), ">": () => changeSpeed(1) }],
  ["G", "go to a frame or a time", { g: () => byId("frame", HTMLInputElement).focus() }],
  ["/", "find objects", { "/": () => byId("query", HTMLInputElement).select() }],
  ["↑ ↓", "through those that were found", { ArrowUp: () => chooseNext(-1), ArrowDown: () => chooseNext(1) }],
  ["F", "follow the chosen object", { f: toggleFollow }],
  [
    "+ − 0",
    "zoom in, out, to everything",
    { "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), 0: fit },
  ],
  ["D", "the first difference", { d: goToFirstDifference }],
  ["X", "the other recording", { x: () => update({ recording: (state.recording + 1) % program.recordings.length }) }],
  ["Esc", "stop a search; choose no object", { Escape: () => stopSearch() || choose("") }],
  ["?", "this list", { "?": () => help.showModal() }],
];
const actions = new Map(KEYS.flatMap(([, , bound]) => Object.entries(bound)));

byId("keys", HTMLDListElement).append(
  ...KEYS.flatMap(([keys, meaning]) => [element("dt", {}, keys), element("dd", {}, meaning)]),
);
byId("show-help", HTMLButtonElement).onclick = () => help.showModal();
help.onclick = () => help.close();

addEventListener("keydown", (event) => {
  const { target, key } = event;
  // AltGr, with which some keyboards type brackets, may come as both Control and Alt.
  const isModified = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isModified || help.open || !(target instanceof HTMLElement)) return;
  if (target.matches("select, input:not([type=checkbox])")) {
    if (key !== "Escape") return;
    event.preventDefault();
    return target.blur();
  }
  const action = actions.get(key.length === 1 ? key.toLowerCase() : key);
  if (!action || (key === " " && target.matches("button, input"))) return;
  event.preventDefault();
  action(event);
});

// What the mouse has used gives the keys back.
addEventListener("click", ({ detail }) => {
  const focused = document.activeElement;
  if (detail > 0 && focused instanceof HTMLElement && focused.matches("button, [type=checkbox]")) focused.blur();
});
addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.matches(":hover")) target.blur();
});
