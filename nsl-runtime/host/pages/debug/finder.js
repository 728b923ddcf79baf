// The classes with their counts, and the objects that a search finds.

import { byId, element, setText } from "../shared/dom.js";
import { cssColor } from "../shared/painter.js";
import { ask, program } from "./api.js";
import { counted, fill, grouped, nodesOf, objectLink, textButton } from "./phrase.js";
import { choose, frameNow, oneAtATime, state, update, watch } from "./state.js";

const LISTED = 100;
/** While frames go by, the list is made anew no more often than this. */
const PAUSE_MILLISECONDS = 500;

const input = byId("query", HTMLInputElement);
const found = byId("found", HTMLParagraphElement);
const results = byId("results", HTMLUListElement);

const classRows = program.classes.map(({ name, color, isServer }) => {
  const box = element("input", { type: "checkbox", title: `Show ${name} on the map` });
  box.style.accentColor = cssColor(color);
  box.onchange = () =>
    update({ hidden: box.checked ? state.hidden.filter((it) => it !== name) : [...state.hidden, name] });
  const count = element("output");
  const tag = isServer ? [element("span", { className: "tag" }, "server")] : [];
  const button = element("button", { type: "button" }, element("span", {}, name), ...tag, count);
  button.onclick = () => update({ query: state.query === name ? "" : name });
  return { name, box, count, button, node: element("li", {}, box, button) };
});
byId("classes", HTMLUListElement).append(...classRows.map(({ node }) => node));

watch(["view", "hidden", "query"], () => {
  for (const [place, { name, box, count, button, node }] of classRows.entries()) {
    const alive = state.view?.counts[place] ?? 0;
    setText(count, grouped(alive));
    node.classList.toggle("dim", alive === 0);
    box.checked = !state.hidden.includes(name);
    button.ariaPressed = String(state.query === name);
  }
});

let most = LISTED;
let answered = "";
/** The keys in the list. */
let listed = /** @type {string[]} */ ([]);
let choosesFirst = false;

function markChosen() {
  for (const [place, key] of listed.entries()) results.children[place].ariaCurrent = String(key === state.object);
}

const search = oneAtATime(async () => {
  const { query, recording, player } = state;
  const question = { query, recording, client: player || null, frame: frameNow(), most };
  if (!state.isDragging && JSON.stringify(question) !== answered) {
    const answer = query.trim() ? await ask("objects", question).catch((error) => String(error.message)) : "";
    answered = JSON.stringify(question);
    showResults(answer);
  }
  if (choosesFirst && query === state.query) {
    choosesFirst = false;
    if (listed.length > 0) choose(listed[0]);
  }
  if (state.direction !== 0) await new Promise((resume) => setTimeout(resume, PAUSE_MILLISECONDS));
});

/** @param {import("./api.js").Answers["objects"] | string} answer Or why there is none. */
function showResults(answer) {
  const { count, objects } = typeof answer === "string" ? { count: 0, objects: [] } : answer;
  Object.assign(found, { hidden: answer === "", className: typeof answer === "string" ? "bad" : "dim" });
  setText(found, typeof answer === "string" ? answer : `${counted(count, "object")} in frame ${answer.frame}`);
  listed = objects.map(({ link }) => link.key);
  fill(results, [objects, count > objects.length], () => {
    const rows = objects.map(({ link, note }) => {
      const name = objectLink(link, () => choose(link.key));
      return element("li", { onclick: () => choose(link.key) }, name, " ", element("span", {}, ...nodesOf(note)));
    });
    const showMore = () => {
      most *= 3;
      search();
    };
    return count > objects.length ? [...rows, element("li", {}, textButton("More…", showMore))] : rows;
  });
  markChosen();
}

/**
 * Chooses the object below or above the chosen one in the list.
 * @param {number} step
 */
export function chooseNext(step) {
  const place = Math.max(0, Math.min(listed.indexOf(state.object) + step, listed.length - 1));
  if (listed.length === 0) return;
  choose(listed[place]);
  results.children[place].scrollIntoView({ block: "nearest" });
}

input.oninput = () => update({ query: input.value });
input.onkeydown = ({ key }) => {
  if (key !== "Enter" && key !== "ArrowDown") return;
  choosesFirst = true;
  input.blur();
  search();
};
watch(["query"], () => {
  if (input.value !== state.query) input.value = state.query;
  most = LISTED;
});
watch(["query", "view", "isDragging"], () => state.view && search());
watch(["object"], markChosen);
