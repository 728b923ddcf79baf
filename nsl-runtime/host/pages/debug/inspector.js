// The chosen object: how it stands, its fields, its mailbox and its calls.

import { byId, element, setText } from "../shared/dom.js";
import { cssColor } from "../shared/painter.js";
import { program } from "./api.js";
import { goToEnd, REGION } from "./history.js";
import { Outline, timeButtons } from "./outline.js";
import { arrange, counted, fill, frameLink, letterOf, objectLink, textButton } from "./phrase.js";
import { showClass, showPlace } from "./source.js";
import { choose, state, update, watch } from "./state.js";

/** @import { Chosen, ObjectState, Place, Row, View } from "./api.js" */

const panel = byId("object", HTMLDivElement);
const fields = new Outline(byId("fields", HTMLDivElement));
const mailbox = new Outline(byId("mailbox", HTMLDivElement));
const calls = byId("calls", HTMLDivElement);
const [whereabouts, doing, remarks] = [0, 1, 2].map(() => element("span"));
byId("object-status", HTMLParagraphElement).append(doing, whereabouts, remarks);

/** @param {Chosen} object */
function showName({ link, classNumber, born }) {
  const { name, color, isServer } = program.classes[classNumber] ?? { name: "", color: 0, isServer: false };
  fill(byId("object-name", HTMLHeadingElement), link, () => {
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = cssColor(color);
    const close = Object.assign(
      textButton("×", () => choose("")),
      { title: "Close (Esc)" },
    );
    return [swatch, name, element("span", { className: "dim" }, link.name.slice(name.length)), close];
  });
  fill(byId("object-life", HTMLParagraphElement), link, () => [
    isServer ? "A server object, made in frame " : "Made in frame ",
    frameLink(born),
    " · ",
    textButton("go to its end", goToEnd),
  ]);
}

/**
 * @param {ObjectState} object
 * @param {number} frame
 * @returns {(Node | string)[]}
 */
function describeWait({ ended, wake, heeds, overflowed }, frame) {
  if (ended) return ["It ended in this frame."];
  if (overflowed) return ["Its mailbox has overflowed, so it faults in the next frame."];
  if (heeds) {
    const wanted = `It waits for ${heeds.join(" or ").replace("await answer", "an answer") || "any message"}`;
    return wake === null ? [`${wanted}.`] : [`${wanted}, until frame `, frameLink(wake), "."];
  }
  if (wake === frame + 1) return ["It runs in the next frame."];
  return wake === null ? ["It never runs."] : ["It sleeps until frame ", frameLink(wake), "."];
}

/**
 * @param {Chosen} object
 * @param {View} view
 */
function showStatus({ state: held, born, fault, standing, region, holding, isInOther }, { frame, regions }) {
  doing.className = fault || !held ? "bad" : "";
  const wake = held?.wake === frame + 1 ? "next" : held?.wake;
  fill(doing, [held?.ended, wake, held?.heeds, held?.overflowed, held?.watches, fault, frame < born, standing], () => {
    if (fault) return [`It faulted in this frame: ${fault.cause}.`];
    if (!held)
      return [frame < born ? "It is yet to be made." : standing === "abroad" ? "It is not here." : "It has gone."];
    const watched = held.watches.flatMap((link, place) => [place ? ", " : " It watches ", objectLink(link)]);
    return [...describeWait(held, frame), ...watched];
  });
  const shownRegion = regions.length > 1 || standing !== "here" ? region : null;
  fill(whereabouts, [shownRegion, standing], () => {
    if (shownRegion === null) return [];
    const show = textButton(shownRegion || '""', () => update({ region: shownRegion, follow: true }));
    const words =
      standing === "travelling" ? "is on its way to" : standing === "abroad" ? "was last heard of in" : "is in";
    return [`It ${words} the region `, standing === "here" ? show : shownRegion, timeButtons(REGION)];
  });
  const has = {
    controlled: "controls it",
    held: "holds it, and runs it",
    ghost: "has a ghost of it: the bright fields",
  };
  const notes = [
    state.player && held && `${state.player} ${holding ? has[holding] : "has nothing of it"}.`,
    isInOther === !held && `It is ${held ? "not " : ""}in recording ${letterOf(1 - state.recording)}.`,
  ];
  setText(remarks, notes.filter(Boolean).join(" "));
  panel.classList.toggle("ghost", holding === "ghost");
}

/** The depth of the call whose line is marked. Without one, it is the innermost. */
let markedDepth = -1;
/** @type {Map<number, { node: HTMLElement, heading: HTMLButtonElement, locals: Outline }>} */
const callsByDepth = new Map();

/** @param {number} depth */
function makeCall(depth) {
  const heading = element("button", { type: "button", className: "place" });
  heading.onclick = () => {
    markedDepth = depth;
    markedPlace = "";
    show();
  };
  const locals = new Outline(element("div", { className: "outline" }));
  const call = { node: element("div", { className: "call" }, heading, locals.parent), heading, locals };
  callsByDepth.set(depth, call);
  return call;
}

/** The source is moved only when this changes, so that the user can scroll it. */
let markedPlace = "";

/** @param {Chosen | null} object */
function showCalls(object) {
  const faulted = object?.fault?.stack.map((place, above, all) => ({
    place,
    depth: all.length - 1 - above,
    locals: [],
  }));
  /** @type {{ depth: number, place: Place, locals: Row[] }[]} */
  const stack = faulted ?? object?.state?.calls ?? [];
  const marked = stack.find((call) => call.depth === markedDepth) ?? stack.at(0);
  const nodes = stack.map((call) => {
    const { node, heading, locals } = callsByDepth.get(call.depth) ?? makeCall(call.depth);
    const { place } = call;
    fill(heading, place, () => [place.function, element("span", { className: "dim" }, `${place.file}:${place.line}`)]);
    heading.ariaCurrent = String(call === marked);
    locals.show(call.locals);
    return node;
  });
  const why = object?.state?.wake ? "It has not run yet." : "It has none.";
  const hint = element(
    "p",
    { className: "hint" },
    object ? (object.state ? why : "") : "Choose an object to see where it waits.",
  );
  arrange(calls, nodes.length > 0 ? nodes : [hint]);
  const depth = stack.length > 0 ? stack[0].depth + 1 : 0;
  const title = faulted ? "Calls at the fault" : depth > 1 ? counted(depth, "suspended call") : "Suspended calls";
  setText(byId("calls-title", HTMLHeadingElement), title);

  const wanted = JSON.stringify([object?.link.key, marked?.place, !faulted]);
  if (wanted === markedPlace) return;
  markedPlace = wanted;
  if (marked) showPlace(marked.place, Boolean(faulted));
  else showClass(object ? program.classes[object.classNumber]?.name : undefined);
}

function show() {
  const { view } = state;
  const object = view?.object ?? null;
  panel.hidden = !object;
  byId("no-object", HTMLParagraphElement).hidden = !panel.hidden;
  showCalls(object);
  if (!view || !object) return;
  showName(object);
  showStatus(object, view);
  byId("object-state", HTMLDivElement).hidden = !object.state;
  fields.show(object.state?.fields ?? []);
  mailbox.show(object.state?.mailbox ?? []);
}

watch(["object"], () => {
  markedDepth = -1;
});
watch(["view"], show);
