// Hints, problems and faults, in a corner, each until it is over or dismissed.

import { byId, element } from "../shared/dom.js";

/** @typedef {"hint" | "problem" | "fault"} Kind */

/** Of each kind. The terminal has all faults. */
const MOST = 3;

export class Notices {
  #list = byId("notices", HTMLUListElement);
  /** @type {Record<Kind, Map<string, HTMLElement>>} */
  #shown = { hint: new Map(), problem: new Map(), fault: new Map() };
  /** @type {Set<string>} */
  #dismissed = new Set();

  /** For a new world, whose troubles are news even in the same words. */
  reset() {
    this.#dismissed.clear();
    this.set("fault", []);
  }

  /**
   * Makes these all that there is of a kind.
   * @param {Kind} kind
   * @param {string[]} texts
   */
  set(kind, texts) {
    const shown = this.#shown[kind];
    const wanted = texts.filter((text) => !this.#dismissed.has(text)).slice(-MOST);
    for (const [text, item] of shown) {
      if (!wanted.includes(text) && shown.delete(text)) item.remove();
    }
    for (const text of wanted.filter((text) => !shown.has(text))) {
      const onclick = () => {
        this.#dismissed.add(text);
        this.set(kind, [...shown.keys()]);
      };
      const button = element("button", { type: "button", ariaLabel: "Dismiss", onclick }, "×");
      const item = element("li", { className: `panel ${kind}` }, element("span", {}, text), button);
      shown.set(text, this.#list.appendChild(item));
    }
  }

  /**
   * @param {Kind} kind
   * @param {string} text
   */
  add(kind, text) {
    this.set(kind, [...new Set(this.#shown[kind].keys()).add(text)]);
  }
}
