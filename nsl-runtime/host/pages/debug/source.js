// The program's text, with one line marked.

import { byId, element } from "../shared/dom.js";
import { program } from "./api.js";

/** @import { Place } from "./api.js" */

const KEYWORDS = `and as assert await break case catch class const constructor continue default draw else emit enum event
  exception false for if implements import in inout input interface is loop message migrate native new not null or param
  previous private public quit receive return server struct switch test this throw transient true try var wait while yield`;
const TYPES = "bool client float int map object string vec2 vec3 void";
const oneOf = (/** @type {string} */ words) => `\\b(?:${words.split(/\s+/).join("|")})\\b`;
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
    String.raw`(?<string>"(?:\\.|[^"\\\n])*")`,
    `(?<keyword>${oneOf(KEYWORDS)})`,
    String.raw`(?<type>${oneOf(TYPES)}|\b[A-Z]\w*[a-z]\w*)`,
    String.raw`(?<number>\b\d\w*(?:\.\d\w*)?)`,
    String.raw`\w+|[^\w"/]+|[^]`,
  ].join("|"),
  "g",
);

const pane = byId("source", HTMLDivElement);
const choice = byId("file", HTMLSelectElement);
/** Lines end as the compiler counts them. */
const texts = program.sources.map(({ text }) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
/** @type {HTMLOListElement[]} */
const listings = [];

/** @param {string} text */
function list(text) {
  const listing = element("ol");
  let line = listing.appendChild(element("li"));
  for (const token of text.matchAll(TOKEN)) {
    const className = Object.entries(token.groups ?? {}).find(([, found]) => found)?.[0];
    for (const [place, part] of token[0].split("\n").entries()) {
      if (place > 0) line = listing.appendChild(element("li"));
      if (part) line.append(className ? element("span", { className }, part) : part);
    }
  }
  return listing;
}

/** @param {number} file */
function showFile(file) {
  listings[file] ??= list(texts[file] ?? "");
  if (pane.firstChild !== listings[file]) pane.replaceChildren(listings[file]);
  choice.selectedIndex = file;
  return listings[file];
}

function unmark() {
  for (const listing of listings) listing?.querySelector(".marked")?.removeAttribute("class");
}

/**
 * @param {Place} place
 * @param {boolean} isFault
 */
export function showPlace({ file, line }, isFault) {
  unmark();
  const found = program.sources.findIndex(({ name }) => name === file);
  const marked = found < 0 ? null : showFile(found).children[line - 1];
  if (!(marked instanceof HTMLElement)) return;
  marked.className = isFault ? "marked fault" : "marked";
  const top = marked.offsetTop - pane.scrollTop;
  if (top < 30 || top > pane.clientHeight - 50) pane.scrollTop = marked.offsetTop - 0.6 * pane.clientHeight;
}

/**
 * Marks nothing, and shows where a class is declared.
 * @param {string | undefined} name
 */
export function showClass(name) {
  unmark();
  if (!name) return;
  for (const [file, text] of texts.entries()) {
    const line = text.split("\n").findIndex((line) => /^\s*(?:\w+\s+)*?class\s+([^\s{]+)/.exec(line)?.[1] === name);
    const declaration = line < 0 ? null : showFile(file).children[line];
    if (!(declaration instanceof HTMLElement)) continue;
    pane.scrollTop = declaration.offsetTop - 20;
    return;
  }
}

choice.append(...program.sources.map(({ name }) => new Option(name)));
choice.onchange = () => showFile(choice.selectedIndex);
showFile(
  Math.max(
    0,
    program.sources.findIndex(({ name }) => name === `${program.name}.nsl`),
  ),
);
