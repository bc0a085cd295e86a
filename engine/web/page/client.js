// The page's side of a worker. Tasks go through a port of their own, since the worker's own messages are UCI.

import { workerScript } from "./build.js";

/** @import { Tasks } from "./types" */

export class Client {
  /** @type {Map<number, { resolve(result: any): void, reject(error: Error): void, hear?(news: any): void }>} */
  #open = new Map();
  #lastId = 0;
  #script = workerScript();
  #worker = new Worker(this.#script);
  #port;
  /** Why it answers no more. @type {Error | undefined} */
  failure;

  /** @param {(loaded: number, total: number) => void} onProgress */
  constructor(onProgress = () => {}) {
    const [tasks, progress] = [new MessageChannel(), new MessageChannel()];
    this.#port = tasks.port1;
    this.#worker.postMessage({ taskPort: tasks.port2, progressPort: progress.port2 }, [tasks.port2, progress.port2]);
    this.#worker.onerror = () => this.close(new Error(`Tabiya cannot run: ${this.#script} did not load`));
    this.#worker.onmessage = ({ data }) => this.close(new Error(data.replace("info string ERROR ", "")));
    progress.port1.onmessage = ({ data }) => onProgress(data.loaded, data.total);
    this.#port.onmessage = ({ data }) => {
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
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.#lastId;
    this.#port.postMessage({ ...given, id, task });
    return new Promise((resolve, reject) => this.#open.set(id, { resolve, reject, hear }));
  }

  /** Ends the worker, and with it every open task. @param {Error} cause */
  close(cause) {
    this.failure ??= cause;
    this.#worker.terminate();
    for (const task of this.#open.values()) task.reject(this.failure);
    this.#open.clear();
  }
}
