// Reviews, on a worker of their own, so that the board and its analysis go on meanwhile.

import { Client } from "./client.js";

/** @import { Game } from "./game.js" */
/** @import { Tasks } from "./types" */

const CANCELLED = new Error("the review was cancelled");

export class Reviewer {
  /** @type {Client | undefined} */
  #client;

  /** @param {(share: number | undefined) => void} onProgress undefined once none is under way */
  constructor(onProgress) {
    this.onProgress = onProgress;
  }

  cancel() {
    this.#client?.close(CANCELLED);
  }

  /**
   * Gives the game its marks as they are found, and its whole review at the end. No result if it was cancelled.
   * @param {Game} game @param {(isDone: boolean) => void} onMarks @param {boolean} withExercises
   */
  async review(game, onMarks, withExercises) {
    const line = game.mainLine;
    if (line.length === 0) throw new Error("there are no moves to review: paste a game, or play some");
    this.cancel();
    const client = (this.#client = new Client());
    const hear = (/** @type {Tasks["review"]["news"]} */ { ply, share, ...verdict }) => {
      // A move that has had its full verdict keeps it until the next is in.
      if (!line[ply - 1].note?.remark) Object.assign(line[ply - 1], verdict);
      this.onProgress(share);
      onMarks(false);
    };
    try {
      this.onProgress(0);
      const result = await client.ask("review", { game: game.flat, withExercises }, hear);
      game.takeReview(result.game, result.remark);
      onMarks(true);
      return result.game;
    } catch (error) {
      if (error !== CANCELLED) throw error;
      game.onChange();
    } finally {
      client.close(CANCELLED);
      if (client === this.#client) this.onProgress(undefined);
    }
  }
}
