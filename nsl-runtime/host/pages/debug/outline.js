// Rows of values that unfold, with what has just changed.

import { element } from "../shared/dom.js";
import { goToChange } from "./history.js";
import { arrange, fill, grouped, letterOf, nodesOf, textButton } from "./phrase.js";
import { togglePlot } from "./plot.js";
import { state, update } from "./state.js";

/** @import { MoreRow, Phrase, Row, ValueRow } from "./api.js" */

const PARTS_AT_A_TIME = 50;

/** The path to scroll to, once it is shown. */
let revealed = "";

/**
 * Gives the paths to unfold so that this one is shown too.
 * @param {string} path
 */
export function opening(path) {
  revealed = path;
  const steps = [...path.matchAll(/[.[]/g)].map((match) => [path.slice(0, match.index), PARTS_AT_A_TIME]);
  return { ...Object.fromEntries(steps), ...state.open };
}

/** @param {string} path */
function toggle(path) {
  const rest = Object.entries(state.open).filter(([open]) => open !== path);
  update({ open: Object.fromEntries(Object.hasOwn(state.open, path) ? rest : [...rest, [path, PARTS_AT_A_TIME]]) });
}

/**
 * @param {string} icon
 * @param {string} title
 * @param {() => void} onclick
 */
function iconButton(icon, title, onclick, className = "") {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${icon}`);
  svg.append(use);
  return element("button", { type: "button", title, onclick, className }, svg);
}

/**
 * The ways to look at a value of the chosen object over time.
 * @param {string} path
 */
export function timeButtons(path) {
  return element(
    "span",
    { className: "actions" },
    iconButton("end", "Go to its last change", () => goToChange(path, "past"), "back"),
    iconButton("end", "Go to its next change", () => goToChange(path, "future")),
    iconButton("plot", "Plot it over time", () => togglePlot(path)),
  );
}

/**
 * @param {string} className
 * @param {string} label
 * @param {Phrase | null} phrase
 */
function aside(className, label, phrase) {
  return phrase ? [element("div", { className }, element("i", {}, `${label} `), ...nodesOf(phrase))] : [];
}

/** @param {ValueRow} row */
function makeValueRow({ name, path }) {
  const label = element("button", { type: "button", className: "name", onclick: () => toggle(path) }, name);
  const [value, asides] = [element("div", { className: "now" }), element("div")];
  const node = element("div", { className: "row" }, label, element("div", {}, value, asides), timeButtons(path));
  node.dataset.path = path;
  /** @type {(row: ValueRow, parts: ValueRow[]) => void} */
  const refresh = (row, parts) => {
    // A part that is shown says more exactly what is not the same.
    const [was, other] = /** @type {const} */ (["was", "other"]).map((version) => {
      if (parts.some((part) => part[version])) return null;
      return JSON.stringify(row[version]) === JSON.stringify(row.value) ? ["different further in"] : row[version];
    });
    Object.assign(label, { disabled: row.open === null, ariaExpanded: row.open?.toString() ?? null });
    label.title = row.type ? `${row.type} ${name}` : name;
    node.classList.toggle("changed", row.was !== null);
    node.classList.toggle("differs", row.other !== null);
    node.classList.toggle("private", row.shared === false);
    const length = row.length ? [element("span", { className: "tag length" }, grouped(row.length))] : [];
    fill(value, [row.value, row.length], () => [...length, ...nodesOf(row.value)]);
    fill(asides, [was, other, state.recording], () => [
      ...aside("was", "was", was),
      ...aside("other", `in ${letterOf(1 - state.recording)}`, other),
    ]);
  };
  return { node, refresh };
}

/** @param {MoreRow} row */
function makeMoreRow({ path, shown, more }) {
  const showMore = () => update({ open: { ...state.open, [path]: 3 * shown } });
  return element("div", { className: "row more" }, textButton(`${grouped(more)} more…`, showMore));
}

export class Outline {
  /** @type {Map<string, ReturnType<typeof makeValueRow>>} */
  #rows = new Map();

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.parent = parent;
  }

  /** @param {Row[]} rows */
  show(rows) {
    const old = this.#rows;
    this.#rows = new Map();
    const nodes = rows.map((row, place) => {
      if ("more" in row) return makeMoreRow(row);
      const made = old.get(row.path) ?? makeValueRow(row);
      this.#rows.set(row.path, made);
      const end = row.open ? rows.findIndex((later, at) => at > place && later.depth <= row.depth) : place + 1;
      const parts = rows.slice(place + 1, end < 0 ? undefined : end).filter((part) => "value" in part);
      made.refresh(row, parts);
      if (row.path === revealed) requestAnimationFrame(() => made.node.scrollIntoView({ block: "nearest" }));
      if (row.path === revealed) revealed = "";
      return made.node;
    });
    for (const [place, node] of nodes.entries()) node.style.setProperty("--depth", String(rows[place].depth));
    arrange(this.parent, nodes);
  }
}
