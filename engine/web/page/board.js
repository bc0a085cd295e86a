// The page's board: gchessboard, behind the interface that the replay uses.

import { GChessBoardElement } from "../vendor/gchessboard.js";

/** @import { Square } from "gchessboard" */
/** @import { BoardView, MakeBoard } from "../replay/types" */

/** @type {MakeBoard} */
export function makeBoard(onMove) {
  const board = new GChessBoardElement();
  const square = (/** @type {string} */ uci, /** @type {number} */ at) => /** @type {Square} */ (uci.slice(at, at + 2));
  /** @type {BoardView} */
  let view;
  board.addEventListener("movestart", ({ detail }) => {
    detail.setTargets(view.legal.filter(([uci]) => uci.startsWith(detail.from)).map(([uci]) => square(uci, 2)));
  });
  // The board knows no rules, so the piece goes back until the position after the move is shown.
  board.addEventListener("movefinished", ({ detail }) => {
    board.fen = view.fen.split(" ")[0];
    onMove(detail.from, detail.to);
  });
  board.animationDuration = 0;
  return {
    element: board,
    focus: () => /** @type {HTMLElement | null | undefined} */ (board.shadowRoot?.querySelector('[tabindex="0"]'))?.focus(),
    show(next) {
      const [pieces, turn] = next.fen.split(" ");
      if (next.fen !== view?.fen) board.fen = pieces;
      const settings = { turn: turn === "w" ? "white" : "black", orientation: next.isFlipped ? "black" : "white" };
      for (const [name, value] of Object.entries(settings)) if (board.getAttribute(name) !== value) board.setAttribute(name, value);
      board.toggleAttribute("interactive", next.legal.length > 0);
      board.arrows = next.arrows.map(({ uci, kind }) => ({ from: square(uci, 0), to: square(uci, 2), brush: kind }));
      view = next;
    },
  };
}
