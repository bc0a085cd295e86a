// The HTML report's own part: a board of text pieces that needs no download, and opening each game on demand.

import { drawing, element, replay } from "./replay.js";

/** @import { BoardView, MakeBoard } from "./types" */

const PIECES = /** @type {Record<string, string[]>} */ ({
  p: ["♟\ufe0e", "pawn"],
  n: ["♞", "knight"],
  b: ["♝", "bishop"],
  r: ["♜", "rook"],
  q: ["♛", "queen"],
  k: ["♚", "king"],
});
const SQUARES = Array.from({ length: 64 }, (_, index) => "abcdefgh"[index % 8] + (8 - (index >> 3)));
const CURSOR_STEPS = /** @type {Record<string, number | undefined>} */ ({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 });

/** @param {number} from @param {number} to places on the screen, from the top left @param {string} kind */
function arrow(from, to, kind) {
  const [across, down] = [(to % 8) - (from % 8), (to >> 3) - (from >> 3)];
  const turn = (Math.atan2(down, across) * 180) / Math.PI;
  return drawing("path", {
    class: kind,
    transform: `translate(${(from % 8) * 10 + 5} ${(from >> 3) * 10 + 5}) rotate(${turn})`,
    d: `M2 -.8H${10 * Math.hypot(across, down) - 5}v-1.6l4 2.4-4 2.4v-1.6H2z`,
  });
}

/** @type {MakeBoard} */
function textBoard(onMove) {
  /** @type {BoardView} */
  let view;
  let [selected, cursor] = ["", 36];
  const indexAt = (/** @type {number} */ place) => (view.isFlipped ? 63 - place : place);
  const placeOf = (/** @type {string} */ square) => indexAt(SQUARES.indexOf(square));
  const allows = (/** @type {string} */ start) => view.legal.some(([uci]) => uci.startsWith(start));
  const cells = SQUARES.map((_, place) => Object.assign(element("button", ""), { onclick: () => choose(place) }));
  const arrows = drawing("svg", { viewBox: "0 0 80 80", "aria-hidden": "true" });
  const board = element("div", "board", ...cells, arrows);

  /** @param {number} place */
  function choose(place) {
    const [from, square] = [selected, SQUARES[indexAt(place)]];
    [selected, cursor] = [square !== from && allows(square) ? square : "", place];
    if (from && allows(from + square)) onMove(from, square);
    else draw();
  }

  function draw() {
    const letters = view.fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (count) => " ".repeat(Number(count)));
    cells.forEach((cell, place) => {
      const [square, letter] = [SQUARES[indexAt(place)], letters[indexAt(place)]];
      const [figure, name] = PIECES[letter.toLowerCase()] ?? [];
      const side = letter < "a" ? "white" : "black";
      cell.className = `${(place + (place >> 3)) % 2 ? "dark" : "light"} ${side}`;
      cell.classList.toggle("selected", square === selected);
      cell.classList.toggle("target", selected !== "" && allows(selected + square));
      cell.textContent = figure ?? "";
      cell.ariaLabel = name ? `${square}, ${side} ${name}` : square;
      cell.tabIndex = view.legal.length > 0 && place === cursor ? 0 : -1;
      Object.assign(cell.dataset, { square, rank: place % 8 ? "" : square[1], file: place < 56 ? "" : square[0] });
    });
    arrows.replaceChildren(...view.arrows.map(({ uci, kind }) => arrow(placeOf(uci.slice(0, 2)), placeOf(uci.slice(2, 4)), kind)));
  }

  board.onkeydown = (event) => {
    const next = cursor + (CURSOR_STEPS[event.key] ?? NaN);
    if (view.legal.length === 0 || Number.isNaN(next)) return;
    event.preventDefault();
    if (cells[next] && (next >> 3 === cursor >> 3 || next % 8 === cursor % 8)) cursor = next;
    draw();
    cells[cursor].focus();
  };
  return {
    element: board,
    focus: () => cells[cursor].focus(),
    show(next) {
      [view, selected] = [next, ""];
      draw();
    },
  };
}

/** A game is built only once it is opened, so that a file of hundreds loads at once. @param {HTMLDetailsElement} game */
function open(game) {
  const data = game.querySelector("script");
  if (!game.open || !data) return;
  const view = replay(JSON.parse(data.text), textBoard);
  data.replaceWith(view);
  view.focus({ preventScroll: true });
}

document.addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && open(target), true);
document.querySelectorAll("details").forEach(open);
