// The tasks of `wasm/src/protocol.rs`, each with what it is given, its news and its result; and what the store holds.

import type { Answer, Place, ReviewedGame, Step, Summary, Verdict } from "../replay/types";

export interface Line {
  fen: string;
  /** "0000" is a pass. */
  moves: string[];
}

/** A game without links. The start comes first, and a place after its parent and its elder siblings. */
export interface FlatGame {
  tags: [name: string, value: string][];
  result: string;
  places: (Omit<Place, "parent" | "children"> & { parent?: number })[];
  /** The last review's words on the whole game, while its main line is still that one. */
  remark?: string;
}

export interface Reviewed {
  summary: Summary;
  remark: string;
  /** The moves of the main line that it speaks of. */
  line: string;
}

/** Version 1 of the store. */
export interface StoredGame extends FlatGame {
  format: "tabiya-game";
  version: 1;
  id: string;
  /** Counts the saves, so that one tab notices another's. */
  revision: number;
  title: string;
  savedAt: number;
  reviewed?: Reviewed;
}

export interface Look {
  standing: string;
  /** Such as "1-0", once the game is over. */
  result: string | null;
  opening: string | null;
  legal: Step[];
}

export interface Analysis {
  depth: number;
  /** Scores and chances are White's. */
  lines: { score: string; chances: number[]; steps: Step[]; grounds: string }[];
}

export interface Source {
  text: string;
  /** Whether each letter of the text stands for a byte of a file. */
  isFile: boolean;
  /** Which of its games, from 1. */
  number: number;
}

/** A search has no result if another has stopped it. */
export interface Tasks {
  read: { given: Source; news: never; result: { game: FlatGame; warnings: string[]; hasMore: boolean } };
  write: { given: { game: FlatGame }; news: never; result: string };
  look: { given: Line; news: never; result: Look };
  follow: { given: Line; news: never; result: { fen: string; steps: Step[] } };
  analyse: { given: Line & { seconds: number }; news: Analysis; result: true | null };
  why: { given: Line & { move: string }; news: never; result: (Answer & { verdict: string }) | null };
  review: {
    given: { game: FlatGame; withExercises: boolean };
    news: { ply: number; share: number } & Verdict;
    result: { game: ReviewedGame; remark: string };
  };
  stop: { given: object; news: never; result: null };
}
