// Keeping each game as it changes, and the list of those that are kept.

import { button, element } from "../replay/dom.js";
import { tell, withdraw } from "./notices.js";
import * as store from "./store.js";

/** @import { Game } from "./game.js" */

export class Library {
  /** The games that this tab has had open, which keep their undo and any review under way. @type {Set<Game>} */
  #open = new Set();
  #otherTabs = new BroadcastChannel("tabiya");

  /** @param {HTMLElement} list @param {(id: string) => void} reopen @param {() => void} onSaved */
  constructor(list, reopen, onSaved) {
    this.list = list;
    this.reopen = reopen;
    this.onSaved = onSaved;
    this.#otherTabs.onmessage = () => this.#showList();
    this.#showList();
  }

  /** @param {Game} game */
  adopt(game) {
    this.#open.add(game);
    game.onChange = () => this.#save(game);
    return game;
  }

  /** The stored game, unless this tab's own is as new. @param {string} id @returns {Promise<Game | undefined>} */
  async find(id) {
    const stored = await store.load(id).catch((error) => this.#complain(error));
    const own = [...this.#open].findLast((game) => game.id === id);
    return own && own.revision >= (stored?.revision ?? 0) ? own : stored && this.adopt(stored);
  }

  /** @param {Game} game */
  async #save(game) {
    try {
      const { isCopy } = await store.save(game);
      if (isCopy) tell("copy", "Another tab has changed this game, so your changes here are kept as a copy.");
      withdraw("store");
      this.onSaved();
      this.#changed();
    } catch (error) {
      this.#complain(error);
    }
  }

  /** @param {import("./types").StoredGame} stored */
  async #remove(stored) {
    if (!confirm(`Delete “${stored.title}”, with its variations and its review?`)) return;
    await store.remove(stored.id).catch((error) => this.#complain(error));
    this.#changed();
  }

  #changed() {
    this.#otherTabs.postMessage(null);
    this.#showList();
  }

  async #showList() {
    const games = (await store.list().catch((error) => this.#complain(error))) ?? [];
    const row = (/** @type {import("./types").StoredGame} */ stored) => {
      const details = element("span", "soft", `${new Date(stored.savedAt).toLocaleString()}${stored.reviewed ? ", reviewed" : ""}`);
      return element("li", "buttons", button(stored.title, () => this.reopen(stored.id)), details, button("✕", () => this.#remove(stored), `Delete ${stored.title}`));
    };
    this.list.replaceChildren(...games.map(row));
  }

  /** @param {any} error @returns {undefined} */
  #complain(error) {
    const cause = error?.name === "QuotaExceededError" ? "is full: delete some games" : `is blocked (${error?.name})`;
    tell("store", `This browser's store ${cause}. Your work is not being kept, so save the PGN before you leave.`);
  }
}
