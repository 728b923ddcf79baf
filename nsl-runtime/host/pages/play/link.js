// The way to this tab's client, which is `nsl_runtime::tab::Tab`.

/**
 * @typedef {object} Report
 * @property {"connecting" | "playing" | "reconnecting" | "closed"} state
 * @property {string} reason Why it is closed, as the name of a `Reason`.
 * @property {string} cause Why it is not playing, in words.
 * @property {string} name
 * @property {string} lastDesync
 * @property {number} timeMs
 * @property {number} fps
 * @property {number} frame
 * @property {number} objects
 * @property {number} controls
 * @property {number} roundTripMs
 * @property {number} leadFrames
 * @property {number} rollbacks
 * @property {number} desyncs
 * @property {number} bytesIn
 * @property {number} bytesOut
 * @property {boolean} isPlayable
 *
 * @typedef {object} Listener
 * @property {(bytes: ArrayBuffer) => void} onPicture Each must be answered with `shown`.
 * @property {(report: Report) => void} onReport
 * @property {(report: string) => void} onFault
 * @property {(cause: string) => void} onRefusal There is to be no client.
 * @property {(crash?: unknown) => void} onGone The client itself is no more.
 *
 * @typedef {object} Link
 * @property {(line: string) => void} send
 * @property {() => void} close Leaves the game. The listener hears no more.
 *
 * @typedef {(login: string, listener: Listener) => Link} Connect
 */

/**
 * The address of a WebSocket beside this page.
 * @param {string} path
 */
export function socketAddress(path) {
  return new URL(path, location.href).href.replace(/^http/, "ws");
}

/**
 * Has `play` start a native client.
 * @type {Connect}
 */
export function connectNatively(login, listener) {
  const socket = new WebSocket(socketAddress("tab"));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(login);
  socket.onclose = () => listener.onGone();
  socket.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return listener.onPicture(data);
    const news = JSON.parse(data);
    if ("fault" in news) listener.onFault(news.fault);
    else if ("refusal" in news) listener.onRefusal(news.refusal);
    else listener.onReport(news);
  };
  return {
    send(line) {
      if (socket.readyState === WebSocket.OPEN) socket.send(line);
    },
    close() {
      Object.assign(socket, { onclose: null, onmessage: null }).close();
    },
  };
}
