// What `src/show/json/replay.rs` writes, and what the replay asks of a board.

/** A move in coordinates, and in SAN. */
export type LegalMove = [uci: string, san: string];

export interface Step {
  /** With its number, such as "12... Nf6". */
  name: string;
  /** Null for a pass. */
  uci: string | null;
  /** The pieces and the side to move, after it. */
  fen: string;
}

export interface Lesson {
  best: Step[];
  bestScore: string;
  refutation: Step[];
  /** Every legal move, in the main line only. */
  tries: [uci: string, san: string, isGood: boolean, answer: string][];
}

export interface Standing {
  fen: string;
  score: string | null;
  /** White's, out of 100. */
  chances: number;
}

export interface Played extends Step, Standing {
  comment?: string;
  note?: { kind: string; symbol: string; remark: string; lesson?: Lesson };
  /** The lines that the game's record has in its place. */
  variations?: Played[][];
}

/** The start or a move, linked to those around it. */
export interface Place {
  number: number;
  standing: Standing;
  move?: Played;
  before?: Place;
  next?: Place;
  /** Of the main line's move, or of the one whose variation this is in. */
  ply: number;
  variations: Place[][];
}

export interface Player {
  name: string;
  accuracy: number | null;
  marks: { name: string; symbol: string; count: number }[];
}

export interface ReviewedGame {
  players: Player[];
  /** The side whose errors are studied, if it is only one. */
  viewer: "white" | "black" | null;
  opening: string | null;
  ruling: string | null;
  /** Says how much of the variations was not reviewed. */
  omission: string | null;
  start: Standing;
  moves: Played[];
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

export interface Board {
  element: HTMLElement;
  show(view: BoardView): void;
  /** Gives it the keyboard. */
  focus(): void;
}

export type MakeBoard = (onMove: (from: string, to: string) => void) => Board;
