// The page's one model: a game with its variations and what a review has said of them. Each edit can be undone.

import { addChild, allPlaces, lineFrom, treeOf, wayTo } from "../replay/tree.js";

/** @import { Place, ReviewedGame, Step } from "../replay/types" */
/** @import { FlatGame, Line, Reviewed, StoredGame } from "./types" */

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const PASS = "0000";

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** @param {Place[]} moves */
function spelled(moves) {
  return moves.map(({ uci }) => uci ?? PASS);
}

export class Game {
  /** What each edit has changed, and the place from which it was made. @type {{ saved: [Place, Place[]][], place: Place }[]} */
  #edits = [];
  /** Hears of each change that is worth keeping. */
  onChange = () => {};

  /** @param {FlatGame & Partial<StoredGame>} flat */
  constructor({ tags, result, places, id = newId(), revision = 0, reviewed }) {
    /** @type {Place[]} */
    const made = [];
    for (const { parent, ...place } of places) made.push(parent === undefined ? { ...place, children: [] } : addChild(made[parent], place));
    this.start = made[0];
    this.tags = tags;
    this.result = result;
    this.id = id;
    this.revision = revision;
    /** @type {Reviewed | undefined} */
    this.reviewed = reviewed;
  }

  static from(fen = START) {
    return new Game({ tags: [], result: "*", places: [{ name: "Start", uci: null, fen }] });
  }

  get mainLine() {
    return lineFrom(this.start).slice(1);
  }

  /** The review's figures, unless the main line has changed since. */
  get standingReview() {
    return this.reviewed?.line === spelled(this.mainLine).join() ? this.reviewed : undefined;
  }

  get title() {
    const [white, black] = ["White", "Black"].map((side) => this.tags.find(([name, value]) => name === side && value !== "?")?.[1]);
    if (white || black) return `${white ?? "?"} – ${black ?? "?"}`;
    const moves = this.mainLine.slice(0, 6).map(({ name }, index) => (index > 0 ? name.replace(/^\d+\.\.\. /, "") : name));
    return moves.join(" ") || this.start.fen;
  }

  /** @returns {FlatGame} */
  get flat() {
    const all = allPlaces(this.start);
    const indices = new Map(all.map((place, index) => [place, index]));
    const places = all.map((place) => ({ ...place, children: undefined, parent: place.parent && indices.get(place.parent) }));
    return { tags: this.tags, result: this.result, places, remark: this.standingReview?.remark };
  }

  get canUndo() {
    return this.#edits.length > 0;
  }

  /** @param {Place} place @returns {Line} */
  lineTo(place) {
    return { fen: this.start.fen, moves: spelled(wayTo(place)) };
  }

  /** As far as the game has these moves. @param {string[]} moves */
  follow(moves) {
    let place = this.start;
    for (const move of moves) {
      const next = place.children.find(({ uci }) => (uci ?? PASS) === move);
      if (!next) break;
      place = next;
    }
    return place;
  }

  /** Adds what is new of a line, as a variation where a move is there already, and returns its end. @param {Place} from @param {Step[]} steps */
  add(from, steps) {
    const known = this.follow([...this.lineTo(from).moves, ...spelled(/** @type {Place[]} */ (steps))]);
    const rest = steps.slice(wayTo(known).length - wayTo(from).length);
    if (rest.length === 0) return known;
    return this.#edit([known], from, () => rest.reduce((/** @type {Place} */ parent, { name, uci, fen }) => addChild(parent, { name, uci, fen }), known));
  }

  /** Whether a place is in a variation. @param {Place} place */
  isAside(place) {
    return wayTo(place).some((move) => move.parent?.children[0] !== move);
  }

  /** Makes the way to a place the main line. @param {Place} place */
  promote(place) {
    const way = wayTo(place);
    this.#edit([this.start, ...way], place, () => {
      for (const move of way) move.parent?.children.sort((one, other) => Number(other === move) - Number(one === move));
    });
  }

  /** Deletes a move with all that follows it, and returns the place before. @param {Place} place */
  remove(place) {
    const { parent } = place;
    if (parent) this.#edit([parent], place, () => parent.children.splice(parent.children.indexOf(place), 1));
    return parent ?? place;
  }

  /** Returns the place from which the edit was made. */
  undo() {
    const edit = this.#edits.pop();
    for (const [place, children] of edit?.saved ?? []) place.children = children;
    if (edit) this.onChange();
    return edit?.place;
  }

  /** Gives each move the verdict of a review, which may be of the game as it was some edits ago. @param {ReviewedGame} review @param {string} remark */
  takeReview(review, remark) {
    const reviewed = treeOf(review);
    const pairs = [[reviewed, this.start]];
    for (const [{ score, chances, note, children }, own] of pairs) {
      Object.assign(own, { score, chances, note });
      for (const child of children) {
        const twin = own.children.find(({ uci }) => uci === child.uci);
        if (twin) pairs.push([child, twin]);
      }
    }
    const { players, opening, ruling, omission } = review;
    this.reviewed = { summary: { players, opening, ruling, omission }, remark, line: spelled(lineFrom(reviewed).slice(1)).join() };
    this.onChange();
  }

  /** @template T @param {Place[]} parents whose children change @param {Place} place @param {() => T} change */
  #edit(parents, place, change) {
    this.#edits.push({ saved: parents.map((parent) => [parent, [...parent.children]]), place });
    const result = change();
    this.onChange();
    return result;
  }
}
