// The figures of the connection, and the sliders that make it worse.

import { byId, setText } from "../shared/dom.js";

/** @import { Report } from "./link.js" */

/** Rates are means over about this long. */
const WINDOW_MS = 2000;

/** @param {number} rate */
const bytes = (rate) => (rate < 1000 ? `${Math.round(rate)} B/s` : `${(rate / 1000).toFixed(1)} kB/s`);

export class Overlay {
  #send;
  #panel = byId("overlay", HTMLElement);
  #latency = byId("latency", HTMLInputElement);
  #loss = byId("loss", HTMLInputElement);
  /** @type {Report[]} */
  #recent = [];

  /**
   * @param {boolean} isOpen
   * @param {(line: string) => void} send
   */
  constructor(isOpen, send) {
    this.#send = send;
    const toggle = (open = this.#panel.classList.contains("closed")) => {
      this.#panel.classList.toggle("closed", !open);
      byId("toggle", HTMLElement).ariaExpanded = String(open);
    };
    toggle(isOpen);
    byId("toggle", HTMLElement).onclick = () => toggle();
    this.#panel.addEventListener("input", () => this.#tellWeather());
    // After a click the keys are the game's again.
    this.#panel.addEventListener("click", ({ detail }) => {
      const focused = document.activeElement;
      if (detail > 0 && focused instanceof HTMLElement && this.#panel.contains(focused)) focused.blur();
    });
    addEventListener("keydown", ({ code, target }) => {
      if (code === "Backquote" && !(target instanceof HTMLInputElement)) toggle();
    });
    this.#tellWeather();
  }

  /** Starts afresh, for a new client. */
  repeat() {
    this.#recent = [];
    this.#tellWeather();
  }

  /** @param {Report} report */
  show(report) {
    this.#recent = [...this.#recent.filter(({ timeMs }) => timeMs >= report.timeMs - WINDOW_MS), report];
    const [first] = this.#recent;
    const rate = (/** @type {"rollbacks" | "bytesIn" | "bytesOut"} */ count) =>
      (1000 * (report[count] - first[count])) / Math.max(250, report.timeMs - first.timeMs);
    const trips = this.#recent.map((it) => it.roundTripMs).sort((a, b) => a - b);
    const roundTrip = report.state === "playing" ? `${trips[trips.length >> 1]} ms` : "–";
    const texts = {
      player: report.name,
      glance: roundTrip,
      "round-trip": roundTrip,
      lead: `${report.leadFrames} ${report.leadFrames === 1 ? "frame" : "frames"}`,
      rollbacks: `${rate("rollbacks").toFixed(1)}/s`,
      down: bytes(rate("bytesIn")),
      up: bytes(rate("bytesOut")),
      objects: report.objects.toLocaleString("en"),
      desyncs: String(report.desyncs),
    };
    for (const [id, text] of Object.entries(texts)) setText(byId(id, HTMLElement), text);
    byId("desyncs", HTMLElement).classList.toggle("worse", report.desyncs > 0);
  }

  #tellWeather() {
    const [latency, loss] = [this.#latency.valueAsNumber, this.#loss.valueAsNumber];
    Object.assign(byId("latency-value", HTMLOutputElement), {
      value: `${latency} ms`,
      className: latency ? "worse" : "",
    });
    Object.assign(byId("loss-value", HTMLOutputElement), { value: `${loss}%`, className: loss ? "worse" : "" });
    byId("glance", HTMLElement).className = latency || loss ? "worse" : "dim";
    this.#send(`weather ${latency} ${loss}`);
  }
}
