// What `src/show/json/replay.rs` writes, and the tree that the viewer makes of it.

/** A move in coordinates, and in SAN. */
export type LegalMove = [uci: string, san: string];

export interface Step {
  /** With its number, such as "12... Nf6". */
  name: string;
  /** Null for a pass. */
  uci: string | null;
  /** After it. */
  fen: string;
}

export interface Lesson {
  best: Step[];
  bestScore: string;
  refutation: Step[];
  /** Every legal move, in a report's main line only. */
  tries: [uci: string, san: string, isGood: boolean, answer: string][];
}

/** What a review says of a move. */
export interface Verdict {
  score?: string | null;
  /** White's, out of 100. */
  chances?: number;
  note?: { kind: string; symbol: string; remark: string; lesson?: Lesson };
}

export interface Played extends Step, Verdict {
  comment?: string;
  /** The lines that the game's record has in its place. */
  variations?: Played[][];
}

/** The start or a move, linked to those around it. */
export interface Place extends Step, Verdict {
  parent?: Place;
  /** The first continues the line. */
  children: Place[];
  /** For the reader. */
  comment?: string;
  /** As the PGN had them: before the move, after it, and its glyphs. */
  before?: string[];
  comments?: string[];
  nags?: number[];
}

export interface Player {
  name: string;
  accuracy: number | null;
  marks: { name: string; symbol: string; count: number }[];
}

/** What a review says of the whole game. */
export interface Summary {
  players?: Player[];
  /** The side whose errors are studied, if it is only one. */
  viewer?: "white" | "black" | null;
  opening?: string | null;
  ruling?: string | null;
  /** Says how much of the variations was not reviewed. */
  omission?: string | null;
}

export interface ReviewedGame extends Summary {
  start: { fen: string } & Verdict;
  moves: Played[];
}

export interface Answer {
  isGood: boolean;
  words: string;
}

export interface Arrow {
  uci: string;
  kind: "best" | "refutation" | "played";
}

export interface BoardView {
  fen: string;
  isFlipped: boolean;
  arrows: Arrow[];
  /** The moves that the reader may make. */
  legal: LegalMove[];
}
