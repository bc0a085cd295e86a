// The page's side of the worker.

/** @import { Tasks } from "./types" */

export class Client {
  /** @type {Map<number, { resolve(result: any): void, reject(error: Error): void, hear?(news: any): void }>} */
  #open = new Map();
  #lastId = 0;
  #worker = new Worker("tabiya.js");

  /** @param {(loaded: number, total: number) => void} onProgress @param {(cause: string) => void} onFailure */
  constructor(onProgress, onFailure) {
    this.#worker.onerror = () => onFailure("Tabiya cannot run: tabiya.js did not load.");
    this.#worker.onmessage = ({ data }) => {
      if (typeof data === "string") return onFailure(`${data.replace("info string ERROR ", "")}.`);
      if ("loaded" in data) return onProgress(data.loaded, data.total);
      const task = this.#open.get(data.id);
      if ("news" in data) return task?.hear?.(data.news);
      this.#open.delete(data.id);
      if ("error" in data) task?.reject(new Error(data.error));
      else task?.resolve(data.result);
    };
  }

  /**
   * @template {keyof Tasks} Name
   * @param {Name} task @param {Tasks[Name]["given"]} given @param {(news: Tasks[Name]["news"]) => void} [hear]
   * @returns {Promise<Tasks[Name]["result"]>}
   */
  ask(task, given, hear) {
    const id = ++this.#lastId;
    this.#worker.postMessage({ ...given, id, task });
    return new Promise((resolve, reject) => this.#open.set(id, { resolve, reject, hear }));
  }
}
