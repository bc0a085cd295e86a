// The page: a game to paste or play, its analysis, and its review.

import { button, chooseMove, element, listed, Replay } from "../replay/replay.js";
import { makeBoard } from "./board.js";
import { Client } from "./client.js";

/** @import { Analysis, Line, Pasted } from "./types" */
/** @import { BoardView, Step } from "../replay/types" */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [text, number] = /** @type {HTMLInputElement[]} */ (["text", "number"].map(part));
const bar = /** @type {HTMLProgressElement} */ (part("bar"));

/** @type {{ line: Line, steps: Step[], pasted?: Pasted }} */
let game = { line: { fen: "startpos", isChess960: false, moves: [] }, steps: [] };
let ply = 0;
/** Whether the text has changed since it was read. The reader may have typed before this script came. */
let isEdited = text.value !== "";
/** Numbers what the reader has asked to see, so that a late answer to an earlier wish is dropped. */
let wish = 0;
/** @type {BoardView} */
const view = { fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", isFlipped: false, arrows: [], legal: [] };
const board = makeBoard((from, to) => chooseMove(view.legal, from + to, part("choices"), ([uci]) => attempt(() => play(uci))));
const client = new Client((loaded, total) => showProgress(`Loading the engine: ${(loaded / 1e6).toFixed(1)} MB`, loaded / total), complain);

/** @param {string} message */
function complain(message) {
  part("progress").hidden = true;
  part("error").textContent = message;
}

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  part("error").textContent = "";
  action().catch(({ message }) => complain(`${message[0].toUpperCase()}${message.slice(1)}.`));
}

/** @param {string} label @param {number} share not finite if it is unknown */
function showProgress(label, share) {
  [part("progress").hidden, part("doing").textContent] = [false, label];
  if (Number.isFinite(share)) bar.value = share;
  else bar.removeAttribute("value");
}

/** @param {Partial<BoardView>} change */
function showBoard(change) {
  board.show({ ...Object.assign(view, change) });
}

/** @param {Analysis} analysis */
function showAnalysis({ depth, speed, lines }) {
  const [white, draw, black] = lines[0].chances.map((thousandths) => Math.round(thousandths / 10));
  part("score").textContent = lines[0].score;
  part("chances").textContent = `White ${white}%, draw ${draw}%, Black ${black}% · depth ${depth}, ${Math.round(speed / 1000)}k nodes a second`;
  part("lines").replaceChildren(...lines.map((line) => element("li", "", element("b", "", line.score), " ", line.text)));
  showBoard({ arrows: [{ uci: lines[0].uci, kind: "best" }] });
}

/** @param {number} to */
async function go(to) {
  const ours = ++wish;
  ply = Math.max(0, Math.min(to, game.line.moves.length));
  const line = { ...game.line, moves: game.line.moves.slice(0, ply) };
  const { fen, standing, legal, steps } = await client.ask("look", line);
  if (ours !== wish) return;
  if (steps.length > game.steps.length) game.steps = steps;
  const moves = game.steps.map(({ name }, index) => button(listed(name, index), () => attempt(() => go(index + 1))));
  moves.forEach((made, index) => Object.assign(made, { tabIndex: -1, ariaCurrent: index + 1 === ply ? "step" : null }));
  for (const id of ["lines", "score", "chances", "choices", "review"]) part(id).replaceChildren();
  part("moves").replaceChildren(...moves);
  [part("standing").textContent, part("fen").textContent] = [standing, fen];
  [part("progress").hidden, part("workbench").hidden, part("back").hidden] = [true, false, true];
  showBoard({ fen, legal, arrows: [] });
  await (legal.length > 0 ? client.ask("analyse", line, (news) => ours === wish && showAnalysis(news)) : client.ask("stop", {}));
}

/** A move that leaves the game begins another from there. @param {string} uci */
function play(uci) {
  if (game.line.moves[ply] !== uci) {
    game = { line: { ...game.line, moves: [...game.line.moves.slice(0, ply), uci] }, steps: game.steps.slice(0, ply) };
  }
  return go(ply + 1);
}

async function read() {
  const pasted = { text: text.value.trim() || "startpos", number: Number(number.value) };
  const { line, steps, warnings, hasMore } = await client.ask("read", pasted);
  [game, ply, isEdited] = [{ line, steps, pasted }, line.moves.length, false];
  part("which").hidden = !hasMore && pasted.number === 1;
  part("error").textContent = warnings.map((warning) => `Warning: ${warning}.`).join(" ");
}

async function review() {
  if (isEdited) await read();
  if (game.line.moves.length === 0) throw new Error("there are no moves to review: paste a game, or play some");
  const ours = ++wish;
  part("back").hidden = false;
  showProgress("Reviewing", 0);
  const reviewed = await client.ask("review", { ...game.line, ...game.pasted }, (share) => ours === wish && showProgress("Reviewing", share));
  if (!reviewed || ours !== wish) return;
  const { root } = new Replay(reviewed, makeBoard);
  part("review").replaceChildren(root);
  part("progress").hidden = part("workbench").hidden = true;
  root.focus();
}

async function load() {
  await read();
  await go(ply);
}

text.oninput = () => ([isEdited, number.value] = [true, "1"]);
part("load").onclick = number.onchange = () => attempt(load);
part("start-review").onclick = () => attempt(review);
part("back").onclick = () => attempt(() => go(ply));
part("board").replaceWith(board.element);
part("controls").append(
  button("|‹", () => attempt(() => go(0)), "Start"),
  button("‹", () => attempt(() => go(ply - 1)), "Back"),
  button("›", () => attempt(() => go(ply + 1)), "Forward"),
  button("›|", () => attempt(() => go(Infinity)), "End"),
  button("Flip", () => showBoard({ isFlipped: !view.isFlipped })),
);
part("controls").onkeydown = ({ key }) => {
  if (key === "ArrowLeft" || key === "ArrowRight") attempt(() => go(ply + (key === "ArrowLeft" ? -1 : 1)));
};
// Until now, a click would have been lost.
for (const id of ["load", "start-review"]) part(id).removeAttribute("disabled");
showBoard({});
attempt(() => go(0));
