// Who this tab plays as. It is kept for as long as the tab, so a reload is the same player.

/** So many tabs count up. After that, and among strangers, a number is drawn. */
const COUNTED = 16;

/** Some browsers are set to deny it. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/** @param {string} key */
const recall = (key) => storage()?.getItem(`nsl ${location.pathname} ${key}`) ?? "";

/**
 * @param {string} key
 * @param {string} value
 */
const remember = (key, value) => storage()?.setItem(`nsl ${location.pathname} ${key}`, value);

export class Login {
  name = recall("name");
  token = recall("token");
  #isChosen = recall("chosen") !== "";
  #stem;
  #attempts;

  /**
   * @param {string | null} stem What the command line has asked for.
   * @param {boolean} isPublic
   */
  constructor(stem, isPublic) {
    this.#stem = stem;
    this.#attempts = isPublic ? COUNTED : 0;
    if (!this.readFragment() && !this.name.startsWith(stem ?? "player")) this.tryAnother();
  }

  /** Takes `#name=…&token=…`, which no server or proxy gets to see, out of the address bar and the history. */
  readFragment() {
    const fragment = new URLSearchParams(location.hash.slice(1));
    if (!fragment.has("name") && !fragment.has("token")) return false;
    history.replaceState(null, "", location.pathname + location.search);
    this.choose(fragment.get("name") ?? "", fragment.get("token") ?? "");
    return true;
  }

  /**
   * @param {string} name
   * @param {string} token
   */
  choose(name, token) {
    this.name = name.trim();
    this.token = token.replace(/\s/g, "");
    this.#isChosen = Boolean(this.name || this.token);
    if (!this.tryAnother()) this.#keep();
  }

  /** Makes up the next name, unless the player has chosen one. */
  tryAnother() {
    if (this.#isChosen || this.#attempts >= 2 * COUNTED) return false;
    this.#attempts++;
    const number = this.#attempts <= COUNTED ? this.#attempts : 1000 + Math.floor(Math.random() * 9000);
    this.name = this.#stem && number === 1 ? this.#stem : `${this.#stem ?? "player"}-${number}`;
    this.#keep();
    return true;
  }

  /** The first message for a client. */
  toString() {
    return `${this.token}\n${this.name}`;
  }

  #keep() {
    remember("name", this.name);
    remember("token", this.token);
    remember("chosen", this.#isChosen ? "yes" : "");
  }
}
