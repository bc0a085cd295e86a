// The games that are kept in this browser. `docs/browser.md` describes the store.

import { Game, newId } from "./game.js";

/** @import { StoredGame } from "./types" */

const VERSION = 1;
const GAMES = "games";

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("tabiya", VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(GAMES, { keyPath: "id" });
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // A later version in another tab must be able to upgrade it.
      request.result.onversionchange = request.result.onclose = () => {
        request.result.close();
        database = undefined;
      };
      resolve(request.result);
    };
  });
}

/**
 * One transaction, whose result comes once it is on disk.
 * @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore, fail: (error: unknown) => void) => IDBRequest<T>} work @returns {Promise<T>}
 */
async function transact(mode, work) {
  database ??= connect();
  const connection = await database.catch((error) => {
    database = undefined;
    throw error;
  });
  return new Promise((resolve, reject) => {
    const transaction = connection.transaction(GAMES, mode);
    const request = work(transaction.objectStore(GAMES), reject);
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** The latest first. @returns {Promise<StoredGame[]>} */
export async function list() {
  const games = await transact("readonly", (store) => store.getAll());
  return games.sort((one, other) => other.savedAt - one.savedAt);
}

/** @param {string} id */
export async function load(id) {
  const stored = await transact("readonly", (store) => store.get(id));
  return stored && new Game(stored);
}

/** @param {string} id */
export function remove(id) {
  return transact("readwrite", (store) => store.delete(id));
}

/** Saves go one after the other, so that each knows the revision that the last has left. @type {Promise<unknown>} */
let lastSave = Promise.resolve();

/**
 * If another tab has saved the game since this one read it, it becomes a copy with an id of its own.
 * @param {Game} game @returns {Promise<{ isCopy: boolean }>}
 */
export function save(game) {
  const saved = lastSave.then(async () => {
    let { id, revision } = game;
    await transact("readwrite", (store, fail) => {
      const request = store.get(id);
      request.onsuccess = () => {
        if (request.result && request.result.revision !== revision) id = newId();
        const { flat, title, reviewed } = game;
        try {
          store.put({ format: "tabiya-game", version: VERSION, id, revision: ++revision, title, savedAt: Date.now(), reviewed, ...flat });
        } catch (error) {
          fail(error);
        }
      };
      return request;
    });
    const isCopy = id !== game.id;
    Object.assign(game, { id, revision });
    return { isCopy };
  });
  lastSave = saved.catch(() => {});
  return saved;
}
