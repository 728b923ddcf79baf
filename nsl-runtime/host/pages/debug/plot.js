// Values over time, above the timeline and on its axis.

import { byId, element, setText } from "../shared/dom.js";
import { ask } from "./api.js";
import { birthOf, pathName } from "./history.js";
import { arrange, objectLink, textButton } from "./phrase.js";
import { frameNow, oneAtATime, recording, state, update, watch } from "./state.js";
import { axis, blank, cssVariable } from "./timeline.js";

/** @import { Sample } from "./api.js" */

const MOST_PLOTS = 4;
const PADDING_PIXELS = 8;
const COLORS = ["--accent", "--warn", "--good"];
/** A value that is no number is drawn on a level of its own, and the levels are named if they are this few. */
const NAMED_LEVELS = 4;

const short = (/** @type {number} */ number) => String(Number.isInteger(number) ? number : +number.toPrecision(6));

/**
 * Plots a value of the chosen object, or stops that.
 * @param {string} path
 */
export function togglePlot(path) {
  const link = state.view?.object?.link;
  if (!link) return;
  const others = state.plots.filter((plot) => plot[0] !== link.key || plot[2] !== path);
  const isNew = others.length === state.plots.length;
  update({ plots: isNew ? [...others, [link.key, link.name, path]].slice(-MOST_PLOTS) : others });
}

class Plot {
  /** The frames that have been searched; none if the first is after the last. */
  #first = 1;
  #last = 0;
  #hasGone = false;
  /** The value before the first frame, and each change since. */
  #changes = /** @type {[number, Sample][]} */ ([]);
  #canvas = element("canvas");
  #value = element("output");

  /** @param {string[]} subject */
  constructor([key, name, path]) {
    this.question = { recording: state.recording, object: key, path };
    const remove = () => update({ plots: state.plots.filter((plot) => plot[0] !== key || plot[2] !== path) });
    const close = Object.assign(textButton("×", remove), { title: "Remove this plot" });
    const title = element("div", {}, element("code", { title: pathName(path) }, pathName(path)), close);
    const legend = element("div", { className: "legend" }, title, objectLink({ key, name }), this.#value);
    this.node = element("div", { className: "track plot" }, legend, this.#canvas);
  }

  /** Searches one more stretch of the frames on the timeline, outward from the present. Says whether there was any. */
  async extend() {
    const { first: start, reached } = recording();
    const floor = Math.max(start, birthOf(this.question.object));
    const [first, last] = [Math.max(floor, Math.floor(axis().first)), Math.min(reached, Math.ceil(axis().last))];
    const isApart = last < this.#first - 1 || (first > this.#last + 1 && !this.#hasGone);
    if (isApart) [this.#first, this.#last, this.#hasGone, this.#changes] = [1, 0, false, []];
    const isFresh = this.#first > this.#last;
    const [lacksPast, lacksFuture] = [this.#first > first, this.#last < last && !this.#hasGone];
    const isDone = first > last || !(isFresh || lacksPast || lacksFuture);
    this.node.ariaBusy = String(!isDone);
    if (isDone) return false;

    const isPast = !isFresh && lacksPast && (!lacksFuture || frameNow() - this.#first < this.#last - frameNow());
    const frame = isFresh ? Math.max(first, Math.min(frameNow(), last)) : isPast ? this.#first - 1 : this.#last + 1;
    const stretch = await ask("history", { ...this.question, frame, toward: isPast ? "past" : "future" });
    if (isPast || isFresh) {
      this.#changes = [[stretch.first - 1, stretch.initial], ...stretch.changes, ...this.#changes.slice(1)];
      this.#first = stretch.first;
    } else {
      this.#changes = this.#changes.concat(stretch.changes);
    }
    if (!isPast) [this.#last, this.#hasGone] = [stretch.last, stretch.hasGone];
    this.paint();
    return true;
  }

  /**
   * The place of the last change at or before a frame.
   * @param {number} frame
   */
  #placeOf(frame) {
    let [low, high] = [0, this.#changes.length];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#changes[middle][0] <= frame) low = middle;
      else high = middle;
    }
    return low;
  }

  showValue() {
    const frame = frameNow();
    const sample = frame < this.#first || frame > this.#last ? null : this.#changes[this.#placeOf(frame)][1];
    if (!Array.isArray(sample)) return setText(this.#value, sample ?? "");
    const parts = sample.map((number, line) => element("span", { className: `series-${line}` }, short(number)));
    this.#value.replaceChildren(...parts);
  }

  paint() {
    const [context, { first, last, toPixel }] = [blank(this.#canvas), axis()];
    const [width, height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    /** @type {Map<string, number>} */
    const levels = new Map();
    let [low, high] = [Infinity, -Infinity];
    const points = this.#changes.slice(this.#placeOf(first), this.#placeOf(last) + 1).map(([frame, sample]) => {
      if (typeof sample === "string" && !levels.has(sample)) levels.set(sample, levels.size);
      const numbers = typeof sample === "string" ? [levels.get(sample) ?? 0] : (sample ?? []);
      [low, high] = [Math.min(low, ...numbers), Math.max(high, ...numbers)];
      return { x: Math.max(-1, toPixel(frame)), numbers };
    });
    const end = Math.min(width, toPixel(this.#last));
    const toY = (/** @type {number} */ number) =>
      high > low ? PADDING_PIXELS + ((high - number) / (high - low)) * (height - 2 * PADDING_PIXELS) : height / 2;

    for (const [line, color] of COLORS.entries()) {
      context.fillStyle = cssVariable(color);
      // All that falls on one column of pixels is one bar, so an hour of frames paints as fast as a second.
      let [column, top, bottom] = [0, Infinity, -Infinity];
      const finishColumn = () => bottom >= top && context.fillRect(column - 0.75, top - 0.75, 1.5, bottom - top + 1.5);
      for (const [place, { x, numbers }] of points.entries()) {
        if (line >= numbers.length) continue;
        const [y, before] = [toY(numbers[line]), toY(points[place - 1]?.numbers[line] ?? numbers[line])];
        if (Math.round(x) !== column) {
          finishColumn();
          [column, top, bottom] = [Math.round(x), Infinity, -Infinity];
        }
        [top, bottom] = [Math.min(top, y, before), Math.max(bottom, y, before)];
        const length = Math.round(points[place + 1]?.x ?? end) - column;
        if (length > 0) context.fillRect(column, y - 0.75, length, 1.5);
      }
      finishColumn();
    }

    const numbers = low <= high ? [...new Set([low, high])].map((it) => /** @type {const} */ ([short(it), it])) : [];
    for (const [label, level] of levels.size === 0 ? numbers : levels.size <= NAMED_LEVELS ? levels : []) {
      const size = context.measureText(label).width;
      context.fillStyle = `${cssVariable("--panel")}d0`;
      context.fillRect(width - size - 8, toY(level) - 7, size + 8, 14);
      context.fillStyle = cssVariable("--dim");
      context.fillText(label, width - size - 4, toY(level));
    }
    this.showValue();
  }
}

/** @type {Map<string, Plot>} */
let plots = new Map();

const extend = oneAtATime(async () => {
  let hasMore = false;
  for (const plot of plots.values()) hasMore = (await plot.extend()) || hasMore;
  if (hasMore) extend();
});

function paintAll() {
  for (const plot of plots.values()) plot.paint();
}

const parent = byId("plots", HTMLDivElement);
new ResizeObserver(paintAll).observe(parent);
watch(["plots", "recording"], () => {
  const keys = state.plots.map((plot) => JSON.stringify([state.recording, plot]));
  plots = new Map(keys.map((key, place) => [key, plots.get(key) ?? new Plot(state.plots[place])]));
  arrange(
    parent,
    [...plots.values()].map((plot) => plot.node),
  );
});
watch(["plots", "recording", "range", "progress"], () => {
  paintAll();
  extend();
});
watch(["view"], () => {
  for (const plot of plots.values()) plot.showValue();
});
