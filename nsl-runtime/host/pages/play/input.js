// Passes the keys and the pointer on to the game.

/** @import { Stage } from "./stage.js" */

/** What the browser would do with these gets in a game's way. */
const TAKEN = /^(Arrow|Space$|Backspace$|Slash$|Alt)/;
/** The number of the button that each bit of `buttons` stands for. */
const BUTTONS = [0, 2, 1];

/** @param {EventTarget | null} target */
const isControl = (target) => target instanceof Element && target.closest("input, button, a") !== null;

export class Input {
  #stage;
  #send;
  /** @type {Set<string>} */
  #keys = new Set();
  #buttons = 0;
  /** @type {number[] | null} In the window. */
  #pointer = null;
  #toldPlace = "";

  /**
   * @param {Stage} stage
   * @param {(line: string) => void} send
   */
  constructor(stage, send) {
    this.#stage = stage;
    this.#send = send;
    const { canvas } = stage.painter;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", ({ code }) => {
      // macOS reports no release of a key while Command is held.
      if (code.startsWith("Meta")) this.#letGo();
      else if (this.#keys.delete(code)) send(`key ${code} up`);
    });
    addEventListener("blur", () => this.#letGo());
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => this.#point(event));
    }
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Tells a new client what is being held. */
  repeat() {
    for (const code of this.#keys) this.#send(`key ${code} down`);
    this.#toldPlace = "";
  }

  /** Call it for each picture, since the camera can move under a still pointer. */
  track() {
    const place = this.#place();
    if (place !== this.#toldPlace) this.#send(`pointer ${place}`);
    this.#toldPlace = place;
  }

  #place() {
    const { painter, view } = this.#stage;
    return this.#pointer ? painter.toWorld(view, this.#pointer[0], this.#pointer[1]).join(" ") : "";
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code } = event;
    if (isControl(event.target) || event.metaKey || document.body.dataset.state === "closed") return;
    // Shift and Tab is left as the way to the overlay.
    const isTaken = code === "Tab" ? !event.shiftKey : TAKEN.test(code);
    if (isTaken && !event.ctrlKey) event.preventDefault();
    if (!this.#keys.has(code)) this.#send(`key ${code} down`);
    this.#keys.add(code);
  }

  /**
   * A second button that goes down while one is held comes as a move, so all are compared.
   * @param {PointerEvent} event
   */
  #point(event) {
    if (!event.isPrimary) return;
    if (event.type === "pointerdown") this.#stage.painter.canvas.setPointerCapture(event.pointerId);
    if (event.type !== "pointercancel") this.#pointer = [event.offsetX, event.offsetY];
    BUTTONS.forEach((button, bit) => {
      const isDown = (event.buttons >> bit) & 1;
      if (isDown !== ((this.#buttons >> bit) & 1))
        this.#send(`button ${button} ${isDown ? "down" : "up"} ${this.#place()}`);
    });
    this.#buttons = event.buttons;
  }

  #letGo() {
    this.#keys.clear();
    this.#buttons = 0;
    this.#send("blur");
  }
}
