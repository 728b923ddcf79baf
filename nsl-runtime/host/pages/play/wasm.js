// Runs the client in this page, from the module that `nsl_runtime::tab::module` is the inside of.

import { socketAddress } from "./link.js";

/**
 * @import { Connect, Link, Listener } from "./link.js"
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} nsl_buffer
 * @property {() => number} nsl_length
 * @property {(method: number, now: number) => void} nsl_call
 * @property {() => number} nsl_poll
 */

const [START, COMMAND, OPENED, RECEIVE, CLOSED, UPDATE] = [0, 1, 2, 3, 4, 5];
const [DIAL, SEND, CLOSE, PICTURE, REPORT] = [1, 2, 3, 4, 5];
const TICK_MS = 4;

/** @returns {Promise<Connect>} */
export async function loadModule() {
  const { instance } = await WebAssembly.instantiateStreaming(fetch("world.wasm"));
  const exports = /** @type {Exports} */ (instance.exports);
  return (login, listener) => new ModuleLink(exports, login, listener);
}

/** @implements {Link} */
class ModuleLink {
  #module;
  /** @type {Listener | null} */
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = setInterval(() => this.#call(UPDATE), TICK_MS);
  #updated = 0;

  /**
   * @param {Exports} module
   * @param {string} login
   * @param {Listener} listener
   */
  constructor(module, login, listener) {
    this.#module = module;
    this.#listener = listener;
    this.#call(START, login);
  }

  /** @param {string} line */
  send(line) {
    this.#call(COMMAND, line);
  }

  close() {
    this.send("leave");
    this.#end();
  }

  #end() {
    clearInterval(this.#timer);
    this.#hangUp();
    this.#listener = null;
  }

  /**
   * @param {number} method
   * @param {string | Uint8Array} argument
   */
  #call(method, argument = "") {
    const listener = this.#listener;
    if (!listener) return;
    const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
    try {
      this.#buffer(bytes.length).set(bytes);
      this.#module.nsl_call(method, performance.now());
    } catch (crash) {
      this.#end();
      return listener.onGone(crash);
    }
    if (method === UPDATE) this.#updated = performance.now();
    // A listener may close this link, and begin another on the same module.
    while (this.#listener) {
      const order = this.#module.nsl_poll();
      if (order === 0) break;
      this.#obey(order, this.#buffer(this.#module.nsl_length()).slice(), listener);
    }
  }

  /** @param {number} length */
  #buffer(length) {
    // First, since the memory may grow.
    const place = this.#module.nsl_buffer(length) >>> 0;
    return new Uint8Array(this.#module.memory.buffer, place, length);
  }

  /**
   * @param {number} order
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {Listener} listener
   */
  #obey(order, bytes, listener) {
    if (order === DIAL) this.#dial();
    else if (order === SEND && this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(bytes);
    else if (order === CLOSE) this.#hangUp();
    else if (order === PICTURE) listener.onPicture(bytes.buffer);
    else if (order === REPORT) listener.onReport(JSON.parse(new TextDecoder().decode(bytes)));
  }

  #dial() {
    const socket = new WebSocket(socketAddress("."));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#call(OPENED);
    socket.onclose = () => this.#call(CLOSED, "the server cannot be reached");
    socket.onmessage = ({ data }) => {
      this.#call(RECEIVE, new Uint8Array(data));
      // A hidden tab's timers hardly run, and it has to keep up all the same.
      if (document.hidden && performance.now() - this.#updated > TICK_MS) this.#call(UPDATE);
    };
    this.#socket = socket;
  }

  #hangUp() {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = null;
  }
}
