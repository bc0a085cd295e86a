// A board of text pieces, which needs no download. It is played on by clicks, by dragging and by the keyboard.

import { drawing, element } from "./dom.js";

/** @import { BoardView } from "./types" */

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

/** @param {(from: string, to: string) => void} onMove */
export function makeBoard(onMove) {
  /** @type {BoardView} */
  let view;
  let [selected, cursor] = ["", 36];
  const indexAt = (/** @type {number} */ place) => (view.isFlipped ? 63 - place : place);
  const placeOf = (/** @type {string} */ square) => indexAt(SQUARES.indexOf(square));
  const allows = (/** @type {string} */ start) => view.legal.some(([uci]) => uci.startsWith(start));
  const cells = SQUARES.map((_, place) => Object.assign(element("button", ""), { onclick: () => choose(place) }));
  const arrows = drawing("svg", { viewBox: "0 0 80 80", "aria-hidden": "true" });
  const ghost = element("span", "ghost");
  const board = element("div", "board", ...cells, arrows, ghost);
  /** The square on which the pointer went down. */
  let grabbed = "";

  /** @param {number} place */
  function choose(place) {
    const [from, square] = [selected, SQUARES[indexAt(place)]];
    [selected, cursor] = [square !== from && allows(square) ? square : "", place];
    draw();
    if (from && allows(from + square)) onMove(from, square);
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

  /** @param {PointerEvent} event */
  function squareUnder({ clientX, clientY }) {
    const place = cells.findIndex((cell) => cell === document.elementFromPoint(clientX, clientY));
    return place < 0 ? "" : SQUARES[indexAt(place)];
  }

  // Only whoever tabs onto the board gives it the arrow keys. A click takes them from any text box.
  board.onmousedown = (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
  // A press that stays on its square is left to the click.
  board.onpointerdown = (event) => (grabbed = squareUnder(event));
  board.onpointermove = (event) => {
    if (!grabbed || !allows(grabbed) || (!ghost.textContent && squareUnder(event) === grabbed)) return;
    const [cell, { left, top }] = [cells[placeOf(grabbed)], board.getBoundingClientRect()];
    board.setPointerCapture(event.pointerId);
    selected = grabbed;
    draw();
    ghost.className = `ghost ${cell.classList.contains("white") ? "white" : "black"}`;
    ghost.textContent = cell.textContent;
    ghost.style.translate = `${event.clientX - left}px ${event.clientY - top}px`;
  };
  board.onpointerup = board.onpointercancel = (event) => {
    const [from, to, isDragged] = [grabbed, squareUnder(event), Boolean(ghost.textContent)];
    grabbed = ghost.textContent = "";
    if (!isDragged || !to || !allows(from + to) || event.type !== "pointerup") return;
    selected = "";
    draw();
    onMove(from, to);
  };
  board.onkeydown = (event) => {
    const next = cursor + (CURSOR_STEPS[event.key] ?? NaN);
    if (view.legal.length === 0 || Number.isNaN(next)) return;
    event.preventDefault();
    event.stopPropagation();
    if (cells[next] && (next >> 3 === cursor >> 3 || next % 8 === cursor % 8)) cursor = next;
    draw();
    cells[cursor].focus();
  };
  return {
    element: board,
    focus: () => cells[cursor].focus(),
    /** @param {BoardView} next */
    show(next) {
      // New arrows must not make the reader drop a piece.
      if (next.fen !== view?.fen || next.legal.length === 0) selected = "";
      view = next;
      board.classList.toggle("live", view.legal.length > 0);
      draw();
    },
  };
}
