// What happened around the present frame: in the world, or to the chosen object.

import { byId, element, setText } from "../shared/dom.js";
import { ask } from "./api.js";
import { birthOf } from "./history.js";
import { frameLink, grouped, nodesOf, textButton } from "./phrase.js";
import { frameNow, jump, oneAtATime, recording, state, watch } from "./state.js";

/** @import { Entry, Question, Toward } from "./api.js" */

/** It looks for this many entries on each side of the present, unasked. */
const WANTED = 20;
/** And gives up after this many stretches. */
const PATIENCE = 3;
/** With more, or after a longer jump, it starts afresh. */
const MOST_ENTRIES = 2000;
const NEAR_FRAMES = 300;
const LABELS = new Map([["line", "print"]]);

/** @param {Entry} entry */
function makeRow({ frame, kind, text, place, by }) {
  const where = place ? [element("span", { className: "dim" }, ` at ${place.file}:${place.line}`)] : [];
  const label = element("span", { className: `kind ${kind}` }, LABELS.get(kind) ?? kind);
  const row = element("li", {}, frameLink(frame), label, element("span", {}, ...nodesOf(text), ...where));
  row.onclick = () => getSelection()?.isCollapsed !== false && jump(by ? { frame, object: by.key } : { frame });
  return row;
}

class Feed {
  /** The frame of each row. */
  #frames = /** @type {number[]} */ ([]);
  #list = element("ol");
  /** The frames that have been searched; none if the first is after the last. */
  #first = 1;
  #last = 0;
  #hasGone = false;
  #subject = "";
  /** How many more stretches may be searched on each side. */
  #patience = { past: 0, future: 0 };
  /** The side on which the user has asked for more. */
  #asked = /** @type {Toward | null} */ (null);
  #edges = { past: this.#makeEdge("past"), future: this.#makeEdge("future") };
  #marked = -1;

  /**
   * @param {HTMLElement} pane
   * @param {() => Question | null} question Whose story it tells, if anyone's.
   * @param {string} hint
   */
  constructor(pane, question, hint) {
    this.pane = pane;
    this.question = question;
    this.hint = element("p", { className: "hint" }, hint);
    pane.append(this.hint, this.#edges.past.node, this.#list, this.#edges.future.node);
    this.refresh = oneAtATime(() => this.#load());
  }

  /** @param {Toward} toward */
  #makeEdge(toward) {
    const [text, button] = [element("span"), textButton("", () => this.#askFor(toward))];
    return { node: element("p", { className: "edge dim" }, text, " ", button), text, button };
  }

  /** @param {Toward} toward */
  #askFor(toward) {
    this.#asked = this.#asked === toward ? null : toward;
    this.refresh();
  }

  /** @param {Toward} toward */
  #hasMore(toward) {
    const floor = Math.max(recording().first, this.question()?.object ? birthOf(state.object) : 0);
    return toward === "past" ? this.#first > floor : !this.#hasGone && this.#last < recording().reached;
  }

  /**
   * The side on which to search next, if any.
   * @param {number} frame
   */
  #nextSide(frame) {
    if (this.#first > this.#last || (frame < this.#first && this.#hasMore("past"))) return "past";
    if (frame > this.#last && this.#hasMore("future")) return "future";
    if (this.#asked && !this.#hasMore(this.#asked)) this.#asked = null;
    const before = this.#frames.findLastIndex((it) => it <= frame) + 1;
    const found = { past: before, future: this.#frames.length - before };
    const isShort = (/** @type {Toward} */ side) =>
      found[side] < WANTED && this.#patience[side] > 0 && this.#hasMore(side);
    return this.#asked ?? /** @type {const} */ (["past", "future"]).find(isShort);
  }

  async #load() {
    const [question, frame] = [this.question(), frameNow()];
    if (this.pane.hidden || (state.isDragging && !this.#isNear(frame))) return;
    const subject = JSON.stringify(question);
    if (subject !== this.#subject || !this.#isNear(frame) || this.#frames.length > MOST_ENTRIES) this.#clear(subject);
    const toward = question && this.#nextSide(frame);
    this.#show(frame, toward);
    if (!question || !toward) return;

    const isFresh = this.#first > this.#last;
    const from = isFresh ? frame : toward === "past" ? this.#first - 1 : this.#last + 1;
    const { first, last, hasGone, entries } = await ask("story", { ...question, frame: from, toward });
    const [rows, frames] = [entries.map(makeRow), entries.map((entry) => entry.frame)];
    this.#list[toward === "past" ? "prepend" : "append"](...rows);
    this.#frames = toward === "past" ? [...frames, ...this.#frames] : [...this.#frames, ...frames];
    if (toward === "past") this.#first = first;
    if (toward === "future" || isFresh) this.#last = last;
    this.#hasGone ||= hasGone;
    // The marks take a search of the log straight to its next entry.
    this.#patience[toward] = rows.length > 0 || !question.object ? PATIENCE : this.#patience[toward] - 1;
    if (rows.length > 0) this.#mark(frameNow(), this.#asked === null);
    if (rows.length > 0 && this.#asked === toward) this.#asked = null;
    this.refresh();
  }

  /** @param {number} frame */
  #isNear(frame) {
    const isBeyond = frame > this.#last + NEAR_FRAMES && !this.#hasGone;
    return this.#first > this.#last || (frame >= this.#first - NEAR_FRAMES && !isBeyond);
  }

  /** @param {string} subject */
  #clear(subject) {
    [this.#subject, this.#first, this.#last, this.#hasGone, this.#asked] = [subject, 1, 0, false, null];
    [this.#frames, this.#patience] = [[], { past: PATIENCE, future: PATIENCE }];
    this.#list.replaceChildren();
  }

  /**
   * @param {number} frame
   * @param {Toward | null | undefined} searching
   */
  #show(frame, searching) {
    const hasSubject = this.question() !== null;
    this.hint.hidden = hasSubject;
    this.pane.ariaBusy = String(Boolean(searching));
    for (const toward of /** @type {const} */ (["past", "future"])) {
      const { node, text, button } = this.#edges[toward];
      const isOpen = this.#first <= this.#last && this.#hasMore(toward);
      const [side, edge] = toward === "past" ? ["earlier", this.#first] : ["later", this.#last];
      const isEmpty = toward === "future" && !searching && this.#frames.length === 0 && !this.#hasMore("past");
      node.hidden = !hasSubject || !(isOpen || isEmpty);
      button.hidden = !isOpen;
      setText(text, isOpen ? `Searched ${toward === "past" ? "back" : "up"} to frame ${grouped(edge)}.` : "Nothing.");
      setText(button, this.#asked === toward ? "Stop" : `Look ${side}`);
    }
    if (frame !== this.#marked) this.#mark(frame, true);
  }

  /**
   * @param {number} frame
   * @param {boolean} scrolls
   */
  #mark(frame, scrolls) {
    this.#marked = frame;
    const rows = /** @type {HTMLElement[]} */ ([...this.#list.children]);
    for (const [place, row] of rows.entries()) {
      const className = ["", "present", "future"][Math.sign(this.#frames[place] - frame) + 1];
      if (row.className !== className) row.className = className;
    }
    const row = rows[this.#frames.findIndex((it) => it >= frame)] ?? rows.at(-1);
    if (!scrolls || !row) return;
    const top = row.offsetTop - this.pane.scrollTop;
    if (top < 0 || top > this.pane.clientHeight - 40) this.pane.scrollTop = row.offsetTop - this.pane.clientHeight / 2;
  }
}

const feeds = [
  new Feed(byId("log", HTMLDivElement), () => ({ recording: state.recording, kinds: state.kinds.join() }), ""),
  new Feed(
    byId("messages", HTMLDivElement),
    () => (state.object ? { recording: state.recording, object: state.object } : null),
    "Choose an object to see what it sent, received and made.",
  ),
];

watch(["tab"], () => {
  for (const tab of byId("tabs", HTMLDivElement).querySelectorAll("button")) {
    tab.ariaSelected = String(tab.value === state.tab);
    tab.onclick = () => jump({ tab: tab.value });
    byId(tab.value, HTMLDivElement).hidden = tab.value !== state.tab;
  }
});
watch(["view", "tab", "kinds", "progress", "isDragging"], () => {
  if (state.view) for (const feed of feeds) feed.refresh();
});
