// Runs the client in this page, from the module that `nsl_runtime::tab::module` is the inside of.

import { socketAddress } from "./link.js";

/**
 * @import { Connect, Link, Listener } from "./link.js"
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} nsl_buffer
 * @property {() => number} nsl_length
 * @property {(method: number, connection: number, now: number) => void} nsl_call
 * @property {() => number} nsl_poll
 */

const [START, COMMAND, OPENED, RECEIVE, CLOSED, UPDATE] = [0, 1, 2, 3, 4, 5];
const [DIAL, SEND, CLOSE, PICTURE, REPORT] = [1, 2, 3, 4, 5];
const TICK_MS = 4;
const DIAL_MS = 10_000;

/**
 * @param {string | null} pass What a cluster's nodes want to see from one another's pages.
 * @returns {Promise<Connect>}
 */
export async function loadModule(pass) {
  const { instance } = await WebAssembly.instantiateStreaming(fetch("world.wasm"));
  const exports = /** @type {Exports} */ (instance.exports);
  return (login, listener) => new ModuleLink(exports, pass, login, listener);
}

/** @implements {Link} */
class ModuleLink {
  #module;
  #pass;
  /** @type {Listener | null} */
  #listener;
  /** @type {Map<number, WebSocket>} */
  #sockets = new Map();
  #timer = setInterval(() => this.#call(UPDATE), TICK_MS);
  #updated = 0;

  /**
   * @param {Exports} module
   * @param {string | null} pass
   * @param {string} login
   * @param {Listener} listener
   */
  constructor(module, pass, login, listener) {
    this.#module = module;
    this.#pass = pass;
    this.#listener = listener;
    this.#call(START, `${socketAddress(".")}\n${login}`);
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
    this.#listener = null;
    for (const socket of this.#sockets.values()) socket.close();
  }

  /**
   * @param {number} method
   * @param {string | Uint8Array} argument
   */
  #call(method, argument = "", connection = 0) {
    const listener = this.#listener;
    if (!listener) return;
    const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
    try {
      this.#buffer(bytes.length).set(bytes);
      this.#module.nsl_call(method, connection, performance.now());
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
    const [kind, connection] = [order & 7, order >>> 3];
    const socket = this.#sockets.get(connection);
    if (kind === DIAL) this.#dial(connection, new TextDecoder().decode(bytes));
    else if (kind === SEND && socket?.readyState === WebSocket.OPEN) socket.send(bytes);
    else if (kind === CLOSE) socket?.close();
    else if (kind === PICTURE) listener.onPicture(bytes.buffer);
    else if (kind === REPORT) listener.onReport(JSON.parse(new TextDecoder().decode(bytes)));
  }

  /**
   * @param {number} connection
   * @param {string} address
   */
  #dial(connection, address) {
    let failure = `cannot connect to ${address}`;
    const url = new URL(address);
    if (this.#pass) url.searchParams.set("pass", this.#pass);
    const socket = new WebSocket(url);
    const patience = setTimeout(() => socket.close(), DIAL_MS);
    this.#sockets.set(connection, socket);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(patience);
      failure = "";
      this.#call(OPENED, "", connection);
    };
    socket.onclose = () => {
      clearTimeout(patience);
      this.#sockets.delete(connection);
      this.#call(CLOSED, failure, connection);
    };
    socket.onmessage = ({ data }) => {
      this.#call(RECEIVE, new Uint8Array(data), connection);
      // A hidden tab's timers hardly run, and it has to keep up all the same.
      if (document.hidden && performance.now() - this.#updated > TICK_MS) this.#call(UPDATE);
    };
  }
}
