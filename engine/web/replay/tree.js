// A game with its variations, as a tree of places: the start, and one for each move.

/** @import { Place, Played, ReviewedGame, Step } from "./types" */

/** @param {Place} parent @param {Step & Partial<Place>} move */
export function addChild(parent, move) {
  /** @type {Place} */
  const child = { ...move, parent, children: [] };
  parent.children.push(child);
  return child;
}

/** A place, and the moves that go on from it. @param {Place} place */
export function lineFrom(place) {
  const line = [];
  for (let next = /** @type {Place | undefined} */ (place); next; next = next.children[0]) line.push(next);
  return line;
}

/** The moves that lead to a place, ending with its own. @param {Place} place */
export function wayTo(place) {
  const way = [];
  for (let next = place; next.parent; next = next.parent) way.push(next);
  return way.reverse();
}

/** The main line, and then the variations. So a main-line place's index is its ply. @param {Place} root */
export function allPlaces(root) {
  const places = lineFrom(root);
  for (const place of places) for (const other of place.children.slice(1)) places.push(...lineFrom(other));
  return places;
}

/** @param {Step} move */
export function moverOf(move) {
  return move.fen.split(" ")[1] === "b" ? "white" : "black";
}

/** @param {ReviewedGame} game */
export function treeOf({ start, moves }) {
  /** @type {Place} */
  const root = { ...start, name: "Start", uci: null, children: [] };
  /** @param {Place} from @param {Played[]} line */
  const add = (from, line) =>
    line.reduce((parent, { variations = [], ...move }) => {
      const child = addChild(parent, move);
      for (const variation of variations) add(parent, variation);
      return child;
    }, from);
  add(root, moves);
  return root;
}
