// The tasks of `wasm/src/protocol.rs`: what each is given, its news on the way, and its result.

import type { LegalMove, ReviewedGame, Step } from "../replay/types";

export interface Line {
  fen: string;
  isChess960: boolean;
  moves: string[];
}

export interface Pasted {
  text: string;
  /** Which of its games, from 1. */
  number: number;
}

export interface Analysis {
  depth: number;
  speed: number;
  /** Scores and chances are White's. */
  lines: { score: string; chances: number[]; uci: string; text: string }[];
}

export interface Tasks {
  read: { given: Pasted; news: never; result: { line: Line; steps: Step[]; warnings: string[]; hasMore: boolean } };
  look: { given: Line; news: never; result: { fen: string; standing: string; legal: LegalMove[]; steps: Step[] } };
  analyse: { given: Line; news: Analysis; result: null };
  /** Its news is the share that is done. It has no result if another search has stopped it. */
  review: { given: Line & Partial<Pasted>; news: number; result: ReviewedGame | null };
  stop: { given: object; news: never; result: null };
}
