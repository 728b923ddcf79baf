// The game's page. Under `play` its client is native, and under `serve --web` it runs here.

import { byId } from "../shared/dom.js";
import { readScene } from "../shared/scene.js";
import { announce, askForLogin, hideBanner } from "./banner.js";
import { Input } from "./input.js";
import { connectNatively } from "./link.js";
import { Login } from "./login.js";
import { Notices } from "./notices.js";
import { Overlay } from "./overlay.js";
import { Stage } from "./stage.js";
import { loadModule } from "./wasm.js";

/**
 * @import { Connect, Link, Listener, Report } from "./link.js"
 * @typedef {{ title: string, isNative: boolean, module: string | null, name: string | null, pass: string | null }} About
 */

const RETRY_MS = 400;
/** A view may take a moment to fill. */
const HINT_AFTER_MS = 1000;
/** A world that is only for watching is no mistake. */
const HINT_UNTIL_MS = 15_000;
/** A page lives at least this long, so that servers which disagree behind one address cannot make it spin. */
const RELOAD_PAUSE_MS = 3000;

/** @returns {Promise<About>} */
const fetchAbout = async () => (await fetch("game.json")).json();

/** @implements {Listener} */
class Game {
  #about;
  #connect;
  #login;
  #overlay;
  #stage = new Stage(byId("stage", HTMLCanvasElement));
  #input = new Input(this.#stage, (line) => this.#link?.send(line));
  #notices = new Notices();
  /** @type {Link | null} */
  #link = null;
  #isLinkNew = true;
  #retry = 0;
  /** @type {ArrayBuffer[]} */
  #pictures = [];
  #pictureTime = 0;
  #playingSince = Infinity;
  #hasControlled = false;
  #hasDrawn = false;

  /**
   * @param {About} about
   * @param {Connect} connect
   */
  constructor(about, connect) {
    this.#about = about;
    this.#connect = connect;
    this.#login = new Login(about.name, !about.isNative);
    this.#overlay = new Overlay(about.isNative, (line) => this.#link?.send(line));
    byId("rename", HTMLButtonElement).onclick = () => this.#stop("Log in");
    addEventListener("hashchange", () => this.#login.readFragment() && this.#join());
    addEventListener("pagehide", () => this.#leave());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#join());
    this.#join();
    this.#animate();
  }

  #join() {
    this.#leave();
    this.#isLinkNew = true;
    this.#link = this.#connect(String(this.#login), this);
  }

  #leave() {
    window.clearTimeout(this.#retry);
    this.#link?.close();
    this.#link = null;
    this.#pictures = [];
  }

  /**
   * @param {string} headline
   * @param {string} [cause]
   */
  #stop(headline, cause) {
    this.#leave();
    document.body.dataset.state = "closed";
    announce(headline, cause);
    askForLogin(this.#login, (name, token) => {
      this.#login.choose(name, token);
      announce("Connecting…");
      this.#join();
    });
  }

  #animate() {
    requestAnimationFrame(() => this.#animate());
    for (const _ of this.#pictures) this.#link?.send("shown");
    const newest = this.#pictures.splice(0).at(-1);
    if (newest) {
      const scene = readScene(newest);
      this.#hasDrawn ||= scene.objects.length > 0;
      this.#stage.show(scene, this.#pictureTime);
    }
    this.#stage.paint(performance.now());
    if (newest) this.#input.track();
  }

  /** @param {ArrayBuffer} bytes */
  onPicture(bytes) {
    this.#pictures.push(bytes);
    this.#pictureTime = performance.now();
  }

  /** @param {Report} report */
  onReport(report) {
    if (this.#isLinkNew) {
      this.#isLinkNew = this.#hasControlled = this.#hasDrawn = false;
      this.#playingSince = Infinity;
      this.#notices.reset();
      this.#overlay.repeat();
      this.#input.repeat();
    }
    const { state, reason, cause } = report;
    if (reason === "NameTaken" && this.#login.tryAnother()) return this.#join();
    if (!this.#about.isNative) {
      if (["OtherProgram", "OtherProtocol"].includes(reason)) return void this.#catchUp(cause);
      // A server admits an old module if only the drawing has changed.
      if (state === "playing" && this.#playingSince === Infinity) this.#reloadIfOutdated().catch(() => {});
    }
    document.body.dataset.state = state;
    document.title = [this.#about.title, report.name].filter(Boolean).join(" · ");
    this.#stage.fps = report.fps || this.#stage.fps;
    this.#playingSince = state === "playing" ? Math.min(this.#playingSince, performance.now()) : Infinity;
    this.#hasControlled ||= report.controls > 0;
    this.#overlay.show(report);
    const desync = report.lastDesync ? [`Repaired: ${report.lastDesync}`] : [];
    this.#notices.set("problem", [...(this.#about.isNative ? (this.#stage.scene?.problems ?? []) : []), ...desync]);
    this.#notices.set("hint", performance.now() > this.#playingSince + HINT_AFTER_MS ? this.#hints(report) : []);
    if (state === "playing") hideBanner();
    else if (state === "closed") this.#stop(report.name ? "You are out of the game" : "Cannot join", cause);
    else announce(state === "connecting" ? "Connecting…" : "Reconnecting…", cause);
  }

  /** @param {string} report */
  onFault(report) {
    this.#notices.add("fault", report);
  }

  /** @param {string} cause */
  onRefusal(cause) {
    this.#stop("Cannot join", cause);
  }

  /** @param {unknown} crash */
  onGone(crash) {
    this.#leave();
    document.body.dataset.state = crash ? "closed" : "reconnecting";
    if (crash) return announce("The game has crashed in this page", `${crash}. Reload it to play on`);
    announce("Waiting for the game…", "its command has ended or is restarting, and this page will come back with it");
    this.#retry = window.setTimeout(() => this.#join(), RETRY_MS);
  }

  /**
   * Acts on a server that has refused this page's module.
   * @param {string} cause
   */
  async #catchUp(cause) {
    this.#leave();
    try {
      if (!(await this.#reloadIfOutdated())) this.#stop("Cannot join", cause);
    } catch {
      this.onGone(null);
    }
  }

  /** Says whether the server has another module. Throws if it does not answer. */
  async #reloadIfOutdated() {
    if ((await fetchAbout()).module === this.#about.module) return false;
    this.#leave();
    document.body.dataset.state = "reconnecting";
    announce("The game has changed", "loading its new version");
    window.setTimeout(() => location.reload(), RELOAD_PAUSE_MS - performance.now());
    return true;
  }

  /**
   * What an author can do about a game that shows nothing, or does nothing.
   * @param {Report} report
   */
  #hints({ objects, isPlayable }) {
    const { isNative } = this.#about;
    const isEmpty = this.#stage.scene?.objects.length === 0;
    if (isEmpty && this.#hasDrawn) return isNative ? ["All that was drawn has ended, or has left the view."] : [];
    if (objects === 0) {
      return [
        "The world shows this player nothing. Call control(who, object), view(who, objects) or viewAll(who) on " +
          "ClientJoined, or start the server with --view-all.",
      ];
    }
    if (isEmpty) {
      return ["Nothing in view is drawn. Give a class a `public var vec2 pos`, or a `draw { … }` block."];
    }
    if (!isNative || performance.now() > this.#playingSince + HINT_UNTIL_MS) return [];
    if (!isPlayable) return ["Watching only. For keys and the pointer, `import std.controls;` and receive its inputs."];
    return this.#hasControlled ? [] : ["This player controls nothing; control(who, object) changes that."];
  }
}

try {
  const about = await fetchAbout();
  new Game(about, about.isNative ? connectNatively : await loadModule(about.pass));
} catch (error) {
  document.body.dataset.state = "closed";
  announce("The game could not be loaded", `${error}. Reload the page to try again`);
}
