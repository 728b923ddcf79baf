// Text, numbers and links to objects, as nodes.

import { element } from "../shared/dom.js";
import { jump } from "./state.js";

/** @import { Link, Phrase } from "./api.js" */

/**
 * An object's class and the end of its identifier, in which siblings differ.
 * @param {string} name
 */
export function shortName(name) {
  return name.replace(/#[0-9a-f]{12}(?=[0-9a-f]{4}$)/, "#");
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} recording */
export function letterOf(recording) {
  return "AB"[recording];
}

/**
 * A link that can be opened in another tab too.
 * @param {Record<string, string>} changes What it changes in the address.
 * @param {() => void} follow
 * @param {string} text
 */
function anchor(changes, follow, text) {
  const made = element("a", { href: `#${new URLSearchParams(changes)}` }, text);
  made.onpointerdown = () => {
    const present = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    made.hash = `#${new URLSearchParams({ ...present, ...changes })}`;
  };
  made.onclick = (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow();
  };
  return made;
}

/**
 * @param {Link} link
 * @param {() => void} follow
 */
export function objectLink({ key, name }, follow = () => jump({ object: key })) {
  return Object.assign(anchor({ object: key }, follow, shortName(name)), { className: "reference", title: name });
}

/** @param {number} frame */
export function frameLink(frame) {
  return anchor({ frame: String(frame) }, () => jump({ frame }), String(frame));
}

/** @param {Phrase} phrase */
export function nodesOf(phrase) {
  return phrase.map((span) => (typeof span === "string" ? span : objectLink(span)));
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
export function textButton(text, onclick) {
  return element("button", { type: "button", className: "plain", onclick }, text);
}

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Fills an element anew only if what it is made from has changed, so that it can be clicked while frames go by.
 * @param {Element} parent
 * @param {unknown} source
 * @param {() => (Node | string)[]} make
 */
export function fill(parent, source, make) {
  const text = JSON.stringify(source);
  if (sources.get(parent) === text) return;
  sources.set(parent, text);
  parent.replaceChildren(...make());
}

/**
 * Gives an element these children, and leaves those that it has already where they are.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
