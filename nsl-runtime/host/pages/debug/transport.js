// Playing, stepping and going to a frame.

import { byId, setText } from "../shared/dom.js";
import { ask } from "./api.js";
import { note } from "./history.js";
import { grouped } from "./phrase.js";
import { frameNow, jump, recording, report, state, update, watch } from "./state.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16, 64];
/** A world that cannot keep up plays more slowly, instead of taking ever longer strides. */
const LONGEST_STRIDE_SECONDS = 0.15;

const speed = byId("speed", HTMLSelectElement);
const input = byId("frame", HTMLInputElement);

/** @param {number} frame */
function bounded(frame) {
  return Math.max(recording().first, Math.min(frame, recording().last));
}

/** @param {number} frames */
export function step(frames) {
  update({ frame: bounded(frameNow() + frames), direction: 0 });
}

/** @param {"first" | "last"} end */
export function goToEdge(end) {
  jump({ frame: recording()[end] });
}

/** @param {import("./api.js").Toward} toward */
export function goToMark(toward, kinds = state.kinds) {
  ask("mark", { recording: state.recording, frame: frameNow(), toward, kinds: kinds.join() }).then((frame) => {
    const what = kinds.length === 1 ? kinds[0].replace("line", "print") : "mark";
    const yet = toward === "future" && !recording().isComplete ? " yet" : "";
    if (frame === null) note(`There is no ${toward === "past" ? "earlier" : "later"} ${what}${yet}`);
    else update({ frame, direction: 0 });
  }, report);
}

/**
 * Plays this way, or pauses if it does.
 * @param {number} direction
 */
export function togglePlay(direction) {
  if (state.direction === direction) return update({ direction: 0 });
  const [start, end] = direction > 0 ? [recording().first, recording().last] : [recording().last, recording().first];
  update({ direction, frame: frameNow() === end ? start : frameNow() });
}

/** @param {number} steps */
export function changeSpeed(steps) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + steps, SPEEDS.length - 1));
}

let [lastStride, owedFrames, animation] = [0, 0, 0];

/** @param {number} now */
function animate(now) {
  animation = requestAnimationFrame(animate);
  if (state.view?.frame !== frameNow()) return;
  const seconds = Math.max(0, Math.min((now - lastStride) / 1000, LONGEST_STRIDE_SECONDS));
  owedFrames += seconds * recording().fps * SPEEDS[speed.selectedIndex];
  const frame = bounded(frameNow() + state.direction * Math.floor(owedFrames));
  const isAtEnd = owedFrames >= 1 && frame === recording()[state.direction > 0 ? "last" : "first"];
  [lastStride, owedFrames] = [now, owedFrames % 1];
  update({ frame, direction: isAtEnd ? 0 : state.direction });
}

/** @param {number} frame */
function clock(frame) {
  const hundredths = Math.floor((100 * frame) / recording().fps);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

function showFrame() {
  const [frame, { last }] = [state.view?.frame ?? frameNow(), recording()];
  if (document.activeElement !== input) input.value = String(frame);
  setText(byId("time", HTMLOutputElement), `of ${grouped(last)} · ${clock(frame)} of ${clock(last)}`);
}

input.onfocus = () => input.select();
input.onblur = showFrame;
input.onkeydown = ({ key }) => {
  if (key !== "Enter") return;
  const text = input.value.replace(/[\s,_]/g, "");
  const time = /^(\d+):(\d+(?:\.\d*)?)$/.exec(text);
  if (time) jump({ frame: bounded(Math.round((60 * Number(time[1]) + Number(time[2])) * recording().fps)) });
  else if (/^\d+$/.test(text)) jump({ frame: bounded(Number(text)) });
  else note("Write a frame's number, or a time such as 1:30");
  input.blur();
};

speed.append(...SPEEDS.map((factor) => new Option(`${factor}×`, "", false, factor === 1)));
for (const [id, onclick] of Object.entries({
  "to-start": () => goToEdge("first"),
  "mark-back": () => goToMark("past"),
  "step-back": () => step(-1),
  "play-back": () => togglePlay(-1),
  play: () => togglePlay(1),
  step: () => step(1),
  mark: () => goToMark("future"),
  "to-end": () => goToEdge("last"),
})) {
  byId(id, HTMLButtonElement).onclick = onclick;
}

watch(["view", "progress"], showFrame);
watch(["direction"], () => {
  for (const [id, direction] of Object.entries({ play: 1, "play-back": -1 })) {
    const [button, isOn] = [byId(id, HTMLButtonElement), state.direction === direction];
    button.ariaPressed = String(isOn);
    button.querySelector("use")?.setAttribute("href", isOn ? "#icon-pause" : "#icon-play");
  }
  document.body.classList.toggle("playing", state.direction !== 0);
  cancelAnimationFrame(animation);
  [lastStride, owedFrames] = [performance.now(), 0];
  if (state.direction !== 0) animation = requestAnimationFrame(animate);
});
