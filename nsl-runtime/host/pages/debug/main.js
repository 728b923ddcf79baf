// Keeps the frame that is shown in step with the user's choices, and runs the page's header and its layout.

import { byId, element, setText } from "../shared/dom.js";
import { ask, askView, program } from "./api.js";
import "./feed.js";
import { note } from "./history.js";
import "./inspector.js";
import "./keys.js";
import { counted, fill, grouped, letterOf, textButton } from "./phrase.js";
import { frameNow, oneAtATime, recording, report, state, update, watch } from "./state.js";

const PROGRESS_MILLISECONDS = 250;
/** The statuses for a request that is too long. */
const TOO_LONG = [414, 431];

/** The question that the view answers, and the object whose region was last gone to. */
let [answered, revealed] = ["", ""];

const refresh = oneAtATime(async () => {
  const { object, region, player, follow, isDragging, progress } = state;
  const question = {
    recording: state.recording,
    frame: frameNow(),
    object: object || null,
    open: object ? JSON.stringify(state.open) : null,
    region: region || null,
    client: player || null,
    follow: follow || (object !== revealed && (answered !== "" || !region)),
    rough: isDragging,
  };
  const asked = JSON.stringify([question, progress.map(({ reached }) => reached >= question.frame)]);
  if (asked === answered) return;
  document.body.ariaBusy = "true";
  try {
    const view = await askView(question);
    [answered, revealed] = [asked, object];
    const isElsewhere = question.follow && state.region === region && view.region !== (region || "main");
    update({ view, trouble: "", region: isElsewhere ? view.region : state.region });
  } catch (error) {
    if (error instanceof Error && TOO_LONG.includes(Number(error.cause)) && Object.keys(state.open).length > 0) {
      note("Too much was unfolded at once, so all is folded again");
      return update({ open: {} });
    }
    if (!object || state.view) throw error;
    // The address may be for another program.
    update({ object: "", plots: [] });
  } finally {
    document.body.ariaBusy = "false";
  }
});

async function followProgress() {
  while (state.progress.some(({ isComplete }) => !isComplete)) {
    await new Promise((resume) => setTimeout(resume, PROGRESS_MILLISECONDS));
    update({ progress: await ask("progress") });
  }
}

function showProgress() {
  const { first, last, reached, isComplete, keyframes, keyframeBytes } = recording();
  const output = byId("progress", HTMLOutputElement);
  const percent = Math.floor((100 * (reached - first)) / Math.max(1, last - first));
  const waiting = state.frame > reached ? `, on the way to frame ${grouped(Math.min(state.frame, last))}` : "";
  setText(output, isComplete ? counted(keyframes, "keyframe") : `Indexing: ${percent}%${waiting}`);
  output.title = `They take ${(keyframeBytes / 2 ** 20).toFixed(1)} MiB`;
}

function showNotices() {
  const flaws = [...program.recordings.map((it) => it.flaw), ...state.progress.map((it) => it.divergence)];
  const notices = [...flaws, state.trouble].flatMap((text) => (text ? [text] : []));
  fill(byId("notices", HTMLUListElement), notices, () => notices.map((text) => element("li", {}, text)));
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options The text and the value of each.
 * @param {string} chosen
 */
function offer(select, options, chosen) {
  fill(select, options, () => options.map(([text, value]) => new Option(text, value)));
  if (select.value !== chosen) select.value = chosen;
}

const regionChoice = byId("region", HTMLSelectElement);
const playerChoice = byId("player", HTMLSelectElement);
regionChoice.onchange = () => update({ region: regionChoice.value, follow: false });
playerChoice.onchange = () => update({ player: playerChoice.value, region: "" });

function showHeader() {
  const { view, player } = state;
  if (!view) return;
  setText(byId("hash", HTMLOutputElement), view.hash);
  byId("region-choice", HTMLLabelElement).hidden = view.regions.length < 2 && view.region === "main";
  const regions = view.regions.map(({ name, objects }) => [`${name} (${grouped(objects)})`, name]);
  offer(regionChoice, regions, view.region);
  const absent = player && !view.players.includes(player) ? [[`${player} (not here)`, player]] : [];
  const players = [...view.players.map((name) => [name, name]), ...absent];
  byId("player-choice", HTMLLabelElement).hidden &&= players.length === 0;
  offer(playerChoice, [["the server", ""], ...players], player);
  holdings.hidden = !view.holdings;
  for (const { kind, button } of holdingButtons) {
    const count = view.holdings?.[kind] ?? 0;
    setText(button, kind === "ghost" ? counted(count, kind) : `${grouped(count)} ${kind}`);
  }
}

const holdings = byId("holdings", HTMLSpanElement);
const holdingButtons = /** @type {const} */ (["controlled", "held", "ghost"]).map((kind) => {
  const button = textButton("", () => update({ query: `is:${kind}` }));
  return {
    kind,
    button: holdings.appendChild(Object.assign(button, { className: `plain ${kind}`, title: "List them" })),
  };
});

function showRecordings() {
  const buttons = program.recordings.map(({ name, options }, place) => {
    const title = [name, ...options].join("\n");
    const file = name.split(/[/\\]/).at(-1) ?? name;
    if (program.recordings.length === 1) return element("span", { className: "dim", title }, file);
    const onclick = () => update({ recording: place });
    const ariaPressed = String(place === state.recording);
    return element("button", { type: "button", title, onclick, ariaPressed }, element("i", {}, letterOf(place)), file);
  });
  byId("recordings", HTMLSpanElement).replaceChildren(...buttons);
}

/**
 * @param {string} id
 * @param {string} variable
 * @param {(event: PointerEvent) => number} pixels
 */
function makeDraggable(id, variable, pixels) {
  const handle = byId(id, HTMLDivElement);
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    if (handle.hasPointerCapture(event.pointerId)) document.body.style.setProperty(variable, `${pixels(event)}px`);
  };
}

const drawer = byId("drawer", HTMLDivElement);
makeDraggable("width-handle", "--wanted-width", ({ clientX }) => innerWidth - clientX);
makeDraggable("height-handle", "--wanted-height", ({ clientY }) => drawer.getBoundingClientRect().bottom - clientY);

document.title = `${program.name} · NSL debugger`;
setText(byId("program", HTMLHeadingElement), program.name);
update({ progress: await ask("progress") });
watch(["recording", "frame", "object", "open", "region", "player", "follow", "isDragging", "progress"], refresh);
watch(["progress", "recording", "frame"], showProgress);
watch(["progress", "trouble"], showNotices);
watch(["view"], showHeader);
watch(["recording"], showRecordings);
followProgress().catch(report);
