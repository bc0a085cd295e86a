// Stepping through a game and its review. The report and the page each add what a move on the board does.

import { makeBoard } from "./board.js";
import { button, element } from "./dom.js";
import { graph, scoreTable } from "./figures.js";
import { listed, marked, MoveList } from "./moves.js";
import { allPlaces, lineFrom, moverOf, wayTo } from "./tree.js";

/** @import { Answer, Arrow, LegalMove, Lesson, Place, Step, Summary } from "./types" */

/** The viewer that was used last comes first. The keys go to the first that can be seen. @type {Viewer[]} */
let viewers = [];

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
  if (!isTyping) viewers.find(({ root }) => root.offsetParent)?.onKey(event);
});

/** @param {Arrow["kind"]} kind @param {Step | undefined} step @returns {Arrow[]} */
export function arrowOf(kind, step) {
  return step?.uci ? [{ uci: step.uci, kind }] : [];
}

export class Viewer {
  /** A step of one of the review's lines, if that is on the board. @type {{ line: "best" | "refutation", index: number } | null} */
  branch = null;
  isTrying = false;
  isFlipped = false;
  /** What is said about the reader's last try. */
  feedback = "";
  /** @type {Summary} */
  summary = {};
  board = makeBoard((from, to) => this.chooseMove(from + to));
  moveList = new MoveList((place) => this.go(place));
  remark = Object.assign(element("div", "remark"), { role: "status" });
  lines = element("div", "lines");
  actions = element("div", "buttons actions");
  choices = element("div", "buttons choices");
  figures = element("div", "figures");
  controls = element(
    "div",
    "buttons controls",
    button("|‹", () => this.go(this.start), "Start"),
    button("‹", () => this.step(-1), "Back"),
    button("›", () => this.step(1), "Forward"),
    button("›|", () => this.goToEnd(), "End"),
    button("Next error", () => this.goToError(1)),
    button("Flip", () => this.flip()),
  );
  keys = element("p", "soft keys", "Keys: ← → step, ↑ ↓ variation, N and P next and previous error, B best line, R refutation, T try again, F flip, Esc back.");
  stage = element("div", "stage", element("div", "frame", this.board.element, this.choices), this.controls);
  story = element("div", "story", this.remark, this.lines, this.actions, this.moveList.element);
  root = Object.assign(element("div", "replay", this.stage, this.story, this.figures, this.keys), { tabIndex: 0, role: "group", ariaLabel: "Replay" });

  /** @param {Place} start */
  constructor(start) {
    this.start = start;
    /** The move that is on the board, or that one of the review's lines branches from. */
    this.place = start;
    this.root.addEventListener("focusin", () => this.takeKeys());
  }

  get lesson() {
    return this.place.note?.lesson;
  }

  /** The moves that the reader may make. @returns {LegalMove[]} */
  get legal() {
    return [];
  }

  get canTry() {
    return Boolean(this.lesson);
  }

  /** Hears each move that the reader makes. @type {(uci: string) => void} */
  onMove = () => {};

  takeKeys() {
    viewers = [this, ...viewers.filter((other) => other !== this && other.root.isConnected)];
  }

  /** For a promotion it first asks which. @param {string} squares */
  chooseMove(squares) {
    const matches = this.legal.filter(([uci]) => uci.startsWith(squares));
    if (matches.length === 1) return this.onMove(matches[0][0]);
    this.choices.replaceChildren(...matches.map(([uci, san]) => button(san, () => this.onMove(uci))));
    this.choices.querySelector("button")?.focus();
  }

  /** @param {Place} place */
  go(place) {
    [this.place, this.branch, this.isTrying, this.feedback] = [place, null, false, ""];
    this.render();
  }

  /** @param {1 | -1} by */
  step(by) {
    if (this.branch) this.enter(this.branch.line, this.branch.index + by);
    else this.go((by > 0 ? this.place.children[0] : this.place.parent) ?? this.place);
  }

  goToEnd() {
    this.go(lineFrom(this.place).at(-1) ?? this.place);
  }

  /** @param {1 | -1} by */
  goBeside(by) {
    const siblings = this.place.parent?.children ?? [this.place];
    this.go(siblings.at((siblings.indexOf(this.place) + by) % siblings.length) ?? this.place);
  }

  /** @param {1 | -1} direction */
  goToError(direction) {
    const { viewer } = this.summary;
    const places = allPlaces(this.start);
    if (direction < 0) places.reverse();
    const next = places.indexOf(this.place) + 1;
    const isError = (/** @type {Place} */ move) => move.note && move.note.kind !== "Good" && (!viewer || viewer === moverOf(move));
    this.go([...places.slice(next), ...places.slice(0, next)].find(isError) ?? this.place);
  }

  /** Stepping back from a line's first move returns to the game. @param {"best" | "refutation"} line */
  enter(line, index = 0, feedback = "") {
    const last = Math.min(index, (this.lesson?.[line].length ?? 0) - 1);
    [this.branch, this.isTrying, this.feedback] = [last < 0 ? null : { line, index: last }, false, feedback];
    this.render();
  }

  flip() {
    this.isFlipped = !this.isFlipped;
    this.showBoard();
  }

  tryAgain() {
    [this.branch, this.isTrying, this.feedback] = [null, this.canTry, ""];
    this.render();
    if (this.isTrying) this.board.focus();
  }

  /** @param {string} tried in coordinates @param {Answer} answer */
  judge(tried, { isGood, words }) {
    if (tried === this.lesson?.best[0].uci && isGood) return this.enter("best", 0, `Yes, ${words}`);
    if (tried === this.place.uci) this.feedback = `That is the move from the game. ${words}`;
    else this.feedback = isGood ? `Yes, ${words}` : `${words} Try another.`;
    this.render();
  }

  /** @returns {Record<string, (() => void) | undefined>} */
  get keyActions() {
    const hasSiblings = (this.place.parent?.children.length ?? 0) > 1;
    return {
      arrowleft: () => this.step(-1),
      arrowright: () => this.step(1),
      ...(hasSiblings && { arrowup: () => this.goBeside(-1), arrowdown: () => this.goBeside(1) }),
      home: () => this.go(this.start),
      end: () => this.goToEnd(),
      escape: () => {
        this.go(this.place);
        this.root.focus({ preventScroll: true });
      },
      n: () => this.goToError(1),
      p: () => this.goToError(-1),
      b: () => this.enter("best"),
      r: () => this.enter("refutation"),
      t: () => this.tryAgain(),
      f: () => this.flip(),
    };
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const action = this.keyActions[`${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`];
    if (action && !event.altKey) {
      event.preventDefault();
      action();
    }
  }

  /** After the tree has changed. */
  rebuild() {
    this.moveList.build(this.start);
    this.render();
  }

  render() {
    const hadFocus = this.root.contains(document.activeElement);
    this.takeKeys();
    this.showBoard();
    this.choices.replaceChildren();
    this.remark.replaceChildren(...this.words());
    this.lines.replaceChildren(...(this.lesson && !this.isTrying ? this.sideLines(this.lesson) : []));
    this.actions.replaceChildren(...this.offers());
    this.moveList.point(this.place);
    this.showFigures();
    // What had the focus may be gone.
    const isOnIdleBoard = this.legal.length === 0 && this.board.element.contains(document.activeElement);
    if (hadFocus && (isOnIdleBoard || !this.root.contains(document.activeElement))) this.root.focus({ preventScroll: true });
  }

  showBoard() {
    this.board.show({ ...this.scene(), isFlipped: this.isFlipped, legal: this.legal });
  }

  showFigures() {
    const { players, ruling, omission } = this.summary;
    const line = lineFrom(this.start);
    const ply = wayTo(this.place).filter((move, index) => line[index + 1] === move).length;
    this.figures.replaceChildren(
      ...(line.some(({ chances }) => chances !== undefined) ? [graph(line, ply, (place) => this.go(place))] : []),
      ...(players ? [scoreTable(players)] : []),
      ...[ruling, omission].flatMap((text) => (text ? [element("p", "ruling", text)] : [])),
    );
  }

  /** @returns {{ fen: string, arrows: Arrow[] }} */
  scene() {
    const { place, lesson, branch } = this;
    if (this.isTrying) return { fen: (place.parent ?? place).fen, arrows: [] };
    if (branch && lesson) {
      const step = lesson[branch.line][branch.index];
      return { fen: step.fen, arrows: arrowOf(branch.line, step) };
    }
    return { fen: place.fen, arrows: [...arrowOf("played", place), ...arrowOf("best", lesson?.best[0]), ...arrowOf("refutation", lesson?.refutation[0])] };
  }

  words() {
    const { place, lesson, branch, feedback } = this;
    /** @param {string} kind @param {string} name @param {string | null} [score] */
    const title = (kind, name, score) => element("p", "", element("b", kind, name), " ", element("span", "soft score", score ?? ""));
    if (this.isTrying) {
      return [title("", `Find a better move for ${moverOf(place) === "white" ? "White" : "Black"}.`), element("p", "", feedback)];
    }
    const remark = element("p", "", feedback || (place.note?.remark ?? ""));
    if (branch && lesson) {
      const [score, role] = branch.line === "best" ? [lesson.bestScore, "best line instead"] : [place.score, "refutation"];
      return [title("", lesson[branch.line][branch.index].name, `${score}, in the ${role} of ${marked(place)}`), remark];
    }
    const comment = place.comment ?? (place.parent ? "" : this.summary.opening);
    return [title(place.note?.kind ?? "", marked(place), place.score), remark, element("p", "soft", comment ?? "")];
  }

  /** @param {Lesson} lesson */
  sideLines(lesson) {
    const row = (/** @type {"best" | "refutation"} */ line, /** @type {string} */ title) => {
      const steps = lesson[line].map(({ name }, index) => {
        const made = button(listed(name, index), () => this.enter(line, index));
        made.ariaCurrent = this.branch?.line === line && this.branch.index === index ? "step" : null;
        return made;
      });
      return steps.length > 0 ? [element("p", line, element("b", "", title), ...steps)] : [];
    };
    return [...row("best", "Best"), ...row("refutation", "Refutation")];
  }

  offers() {
    const back = button("Back to the game", () => this.go(this.place));
    if (this.isTrying) return [button("Show the answer", () => this.enter("best")), back];
    return [...(this.canTry ? [button("Try again", () => this.tryAgain())] : []), ...(this.branch ? [back] : [])];
  }
}
