// The engine that follows the board, which can be started again after a failure, or as another build.

import { button } from "../replay/dom.js";
import { Client } from "./client.js";
import { tell, withdraw } from "./notices.js";

/** @import { Tasks } from "./types" */

const REPLACED = new Error("another engine has taken over");

export class Engine {
  /** @type {Client | undefined} */
  #client;
  /** @type {(words: string) => void} */
  onLoading = () => {};
  onRestart = () => {};

  get hasFailed() {
    return Boolean(this.#client?.failure);
  }

  restart() {
    this.#client?.close(REPLACED);
    this.#client = undefined;
    this.onRestart();
  }

  /**
   * @template {keyof Tasks} Name
   * @param {Name} task @param {Tasks[Name]["given"]} given @param {(news: Tasks[Name]["news"]) => void} [hear]
   * @returns {Promise<Tasks[Name]["result"]>}
   */
  async ask(task, given, hear) {
    const client = (this.#client ??= new Client((loaded) => this.onLoading(`Loading the engine: ${(loaded / 1e6).toFixed(1)} MB`)));
    try {
      const result = await client.ask(task, given, hear);
      withdraw("engine");
      return result;
    } catch (error) {
      if (error === REPLACED) return this.ask(task, given, hear);
      if (error === client.failure) tell("engine", error, button("Load it again", () => this.restart()));
      throw error;
    }
  }

  /** Runs something that the reader has asked for, and tells why it failed. @param {() => Promise<unknown>} action */
  attempt(action) {
    withdraw("input");
    action().catch((error) => error === this.#client?.failure || tell("input", error));
  }
}
