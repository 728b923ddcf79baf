// Where two recordings differ.

import { byId, element } from "../shared/dom.js";
import { program } from "./api.js";
import { note } from "./history.js";
import { opening } from "./outline.js";
import { counted, fill, frameLink, letterOf, objectLink } from "./phrase.js";
import { hasFreshAddress, jump, state, update, watch } from "./state.js";

/** @import { Finding, View } from "./api.js" */

const { recordings, firstDifference } = program;
const [summary, present, list] = [element("p"), element("p"), element("ol")];
/** Set from the wish to go to the first difference until that frame is shown. */
let isOnTheWay = false;

/** @param {Finding} finding */
function revealing({ object, path }) {
  return object ? { object: object.key, open: opening(path ?? ""), region: "" } : {};
}

export function goToFirstDifference() {
  if (firstDifference === null) return note(recordings.length > 1 ? "The recordings do not differ" : "");
  isOnTheWay = true;
  jump({ frame: firstDifference, tab: "differences" });
  show();
}

/** @returns {(Node | string)[]} */
function summarise() {
  const own = recordings.map(({ options }, side) => options.filter((it) => !recordings[1 - side].options.includes(it)));
  const options = own.flatMap((list, side) =>
    list.length > 0 ? [` ${letterOf(side)} has `, element("code", {}, list.join(" ")), "."] : [],
  );
  if (firstDifference !== null) return ["They first differ in frame ", frameLink(firstDifference), ".", ...options];
  const [first, last] = [Math.max(...recordings.map((it) => it.first)), Math.min(...recordings.map((it) => it.last))];
  const same = `They have the same state in every frame that both have, ${first} to ${last}.`;
  return [first <= last ? same : "They have no frame in common.", ...options];
}

/** @param {View} view */
function describePresent({ comparison, frame }) {
  if (!comparison) return `Recording ${letterOf(1 - state.recording)} cannot be shown in this frame.`;
  if (comparison.count > 0) return `In this frame they differ in ${counted(comparison.count, "object")}:`;
  if (comparison.findings.length > 0) return "In this frame the objects are the same, but not all else:";
  return frame === firstDifference ? "Played again, they come out the same here." : "In this frame they are the same.";
}

/** @param {Finding} finding */
function makeRow(finding) {
  const { object, place, sides } = finding;
  const name = object ? [objectLink(object, () => jump(revealing(finding))), " "] : [];
  const words = place.split("`").map((part, at) => (at % 2 === 1 ? element("code", {}, part) : part));
  const values = sides.map((text, side) =>
    element("div", { className: "side" }, element("i", {}, letterOf(side)), text),
  );
  return element("li", {}, element("div", {}, ...name, ...words), ...values);
}

function show() {
  const { view } = state;
  if (!view) return;
  const findings = view.comparison?.findings ?? [];
  fill(present, describePresent(view), () => [describePresent(view)]);
  fill(list, findings, () => findings.map(makeRow));
  isOnTheWay &&= state.frame === firstDifference;
  if (!isOnTheWay || view.frame !== firstDifference || !view.comparison) return;
  isOnTheWay = false;
  if (findings.length > 0) update(revealing(findings[0]));
}

if (recordings.length > 1) {
  summary.append(...summarise());
  byId("differences", HTMLDivElement).append(summary, present, list);
  for (const tab of byId("tabs", HTMLDivElement).querySelectorAll("button")) tab.hidden = false;
  const button = byId("to-difference", HTMLButtonElement);
  Object.assign(button, { hidden: firstDifference === null, onclick: goToFirstDifference });
  if (hasFreshAddress) {
    isOnTheWay = true;
    update({ frame: firstDifference ?? state.frame, tab: "differences" });
  }
  watch(["view"], show);
}
