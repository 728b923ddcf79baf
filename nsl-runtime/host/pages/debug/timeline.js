// The timeline: a ruler, the marks, and the scrubbing.

import { byId, element, setText } from "../shared/dom.js";
import { ask, program } from "./api.js";
import { grouped } from "./phrase.js";
import { KINDS, oneAtATime, recording, report, state, update, watch } from "./state.js";

const RULER_PIXELS = 20;
const LANE_PIXELS = 14;
/** On each side, so that the first and the last frame are easy to hit. */
const MARGIN_PIXELS = 8;
const BUCKET_PIXELS = 2;
const SNAP_PIXELS = 4;
const FEWEST_FRAMES = 10;
const TITLES = ["Inputs", "Events", "Prints", "Faults"];

const canvas = byId("timeline", HTMLCanvasElement);
const tracks = byId("tracks", HTMLDivElement);
let marks = { first: 0, width: 1, counts: /** @type {Record<string, number[]>} */ ({}) };

/** @param {string} name */
export function cssVariable(name) {
  return getComputedStyle(canvas).getPropertyValue(name);
}

/**
 * How much a turn of the wheel magnifies.
 * @param {WheelEvent} event
 */
export function wheelFactor({ deltaY, deltaMode }) {
  return Math.exp(-Math.max(-300, Math.min(deltaY * (deltaMode === 0 ? 1 : 30), 300)) / 400);
}

/** The frames that are shown, and the way between frames and pixels. */
export function axis() {
  const whole = recording();
  // The address may be for a longer recording.
  const [from, to] = state.range.map((frame) => Math.max(whole.first, Math.min(frame, whole.last)));
  const [first, last] = to - from >= 1 ? [from, to] : [whole.first, Math.max(whole.last, whole.first + 1)];
  const scale = Math.max(1, canvas.clientWidth - 2 * MARGIN_PIXELS) / (last - first);
  const toPixel = (/** @type {number} */ frame) => MARGIN_PIXELS + (frame - first) * scale;
  return { first, last, scale, toPixel, toFrame: (/** @type {number} */ x) => first + (x - MARGIN_PIXELS) / scale };
}

/**
 * Clears a canvas, and sets it up for drawing in the pixels of CSS.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
}

function paint() {
  const [context, { first, last, scale, toPixel }] = [blank(canvas), axis()];
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const power = 10 ** Math.floor(Math.log10(80 / scale));
  const tick = Math.max(1, power * ([1, 2, 5].find((factor) => factor * power * scale >= 80) ?? 10));
  for (let frame = Math.ceil(first / tick) * tick; frame <= last; frame += tick) {
    context.fillStyle = cssVariable("--line");
    context.fillRect(Math.floor(toPixel(frame)), 3, 1, height);
    context.fillStyle = cssVariable("--dim");
    const label = grouped(frame);
    if (toPixel(frame) + context.measureText(label).width < width - 4) context.fillText(label, toPixel(frame) + 4, 10);
  }
  for (const [lane, kind] of KINDS.entries()) {
    const [top, counts] = [RULER_PIXELS + lane * LANE_PIXELS, marks.counts[kind] ?? []];
    Object.assign(context, { fillStyle: "#ffffff08", globalAlpha: 1 });
    context.fillRect(0, top + 1, width, LANE_PIXELS - 2);
    context.fillStyle = cssVariable(`--${kind}-mark`);
    const most = Math.max(...counts);
    for (const [bucket, count] of state.kinds.includes(kind) ? counts.entries() : []) {
      if (count === 0) continue;
      context.globalAlpha = kind === "fault" ? 1 : 0.45 + 0.55 * Math.sqrt(count / most);
      const size = Math.max(kind === "fault" ? 3 : 2, Math.min(marks.width * scale, 4));
      const middle = toPixel(marks.first + bucket * marks.width + (marks.width - 1) / 2);
      context.fillRect(Math.round(middle - size / 2), top + 2, size, LANE_PIXELS - 4);
    }
  }
  const { reached, isComplete } = recording();
  Object.assign(context, { fillStyle: "#000000", globalAlpha: 0.45 });
  if (!isComplete) context.fillRect(Math.max(0, toPixel(reached)), 0, width, height);
  Object.assign(context, { fillStyle: cssVariable("--bad"), globalAlpha: 0.7 });
  const difference = program.firstDifference === null ? width : Math.max(0, toPixel(program.firstDifference));
  context.fillRect(difference, RULER_PIXELS - 3, width, 2);
}

const kindRows = KINDS.map((kind, lane) => {
  const [box, total] = [element("input", { type: "checkbox" }), element("output")];
  box.style.accentColor = `var(--${kind}-mark)`;
  box.onchange = () => update({ kinds: KINDS.filter((it) => (it === kind ? box.checked : state.kinds.includes(it))) });
  const title = "Whether these are in the log, and count as marks";
  byId("kinds", HTMLDivElement).append(element("label", { title }, box, TITLES[lane], total));
  return { kind, box, total };
});

const loadMarks = oneAtATime(async () => {
  const { first, last, scale } = axis();
  const width = Math.ceil(BUCKET_PIXELS / scale);
  const start = Math.max(0, Math.floor(first / width) * width);
  const question = { recording: state.recording, first: start, width, buckets: Math.ceil((last + 1 - start) / width) };
  const [counts, totals] = await Promise.all([ask("marks", question), ask("marks", { recording: state.recording })]);
  marks = { first: start, width, counts };
  for (const { kind, total } of kindRows) setText(total, grouped(totals[kind][0]));
  paint();
});

/** The chosen frame, even before the first pass is known to have got there. */
const playheadFrame = () => Math.max(recording().first, Math.min(state.frame, recording().last));

function movePlayhead() {
  const [{ first, last }, frame] = [recording(), playheadFrame()];
  const x = axis().toPixel(frame);
  const playhead = byId("playhead", HTMLDivElement);
  playhead.hidden = x < 0 || x > canvas.clientWidth;
  playhead.style.left = `${canvas.offsetLeft + x}px`;
  Object.assign(canvas, { ariaValueMin: first, ariaValueMax: last, ariaValueNow: frame });
}

/**
 * @param {number} first
 * @param {number} length
 */
function showRange(first, length) {
  const whole = recording();
  const start = Math.max(whole.first, Math.min(first, whole.last - length));
  const range = [start, start + length].map((frame) => Math.round(frame * 100) / 100);
  update({ range: length >= whole.last - whole.first ? [] : range });
}

/** @param {MouseEvent} event */
export function frameAt({ clientX }) {
  const { first, last, toFrame } = axis();
  const frame = Math.round(toFrame(clientX - canvas.getBoundingClientRect().left));
  return Math.max(Math.ceil(first), Math.min(frame, Math.floor(last), recording().last));
}

/**
 * A click beside a mark is meant for it, since a pixel can be many frames.
 * @param {PointerEvent} event
 */
async function snap(event) {
  const kind = KINDS[Math.floor((event.clientY - canvas.getBoundingClientRect().top - RULER_PIXELS) / LANE_PIXELS)];
  const [frame, question] = [state.frame, { recording: state.recording, kinds: kind }];
  if (!state.kinds.includes(kind)) return;
  const asked = [ask("mark", { ...question, frame: frame + 1, toward: "past" }), ask("mark", { ...question, frame })];
  const gaps = (await Promise.all(asked)).map((found) => (found ?? Infinity) - frame);
  const [gap] = gaps.sort((first, second) => Math.abs(first) - Math.abs(second));
  if (Math.abs(gap) * axis().scale <= SNAP_PIXELS && state.frame === frame) update({ frame: frame + gap });
}

let pressedAt = 0;
tracks.onpointerdown = (event) => {
  if (!(event.target instanceof HTMLCanvasElement) || event.button !== 0) return;
  tracks.setPointerCapture(event.pointerId);
  pressedAt = event.clientX;
  update({ frame: frameAt(event), isDragging: true, direction: 0 });
};
tracks.onpointermove = (event) => state.isDragging && update({ frame: frameAt(event) });
tracks.onpointerup = (event) => {
  if (state.isDragging && Math.abs(event.clientX - pressedAt) < 2) snap(event).catch(report);
};
tracks.onlostpointercapture = () => update({ isDragging: false });
tracks.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const { first, last, scale, toFrame } = axis();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      return showRange(first + (event.deltaX || event.deltaY) / scale, last - first);
    }
    const fixed = toFrame(event.clientX - canvas.getBoundingClientRect().left);
    const length = Math.max(FEWEST_FRAMES, (last - first) / wheelFactor(event));
    showRange(fixed - ((fixed - first) * length) / (last - first), length);
  },
  { passive: false },
);

const wholeRange = byId("whole-range", HTMLButtonElement);
wholeRange.onclick = () => update({ range: [] });

function refresh() {
  wholeRange.hidden = state.range.length === 0;
  for (const { kind, box } of kindRows) box.checked = state.kinds.includes(kind);
  paint();
  movePlayhead();
  loadMarks();
}

new ResizeObserver(refresh).observe(canvas);
watch(["range", "progress", "recording", "kinds"], refresh);
watch(["frame"], () => {
  const [{ first, last }, frame] = [axis(), playheadFrame()];
  const isOut = state.range.length > 0 && (frame < first || frame > last);
  if (isOut) showRange(frame - (last - first) / 2, last - first);
  movePlayhead();
});
