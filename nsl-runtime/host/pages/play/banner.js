// Says why the game is not being played, and asks for a login if that can help.

import { byId, setText } from "../shared/dom.js";

const banner = byId("banner", HTMLElement);
const form = byId("login", HTMLFormElement);
const name = byId("name", HTMLInputElement);
const token = byId("token", HTMLInputElement);

/**
 * @param {string} headline
 * @param {string} cause
 */
export function announce(headline, cause = "") {
  setText(byId("headline", HTMLElement), headline);
  setText(byId("cause", HTMLElement), cause && `${cause[0].toUpperCase()}${cause.slice(1)}.`);
  banner.hidden = false;
  form.hidden = true;
}

export function hideBanner() {
  banner.hidden = true;
}

/**
 * Adds the form to what has been announced.
 * @param {{ name: string, token: string }} last
 * @param {(name: string, token: string) => void} join
 */
export function askForLogin(last, join) {
  name.value = last.name;
  token.value = last.token;
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    join(name.value, token.value);
  };
}
