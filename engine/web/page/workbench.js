// The viewer as an analysis board: every move goes into the game, and the engine follows the place.

import { button, element } from "../replay/dom.js";
import { arrowOf, Viewer } from "../replay/viewer.js";
import { AnalysisPanel } from "./analysis.js";

/** @import { LegalMove, Place, Step } from "../replay/types" */
/** @import { Engine } from "./engine.js" */
/** @import { Game } from "./game.js" */
/** @import { Look } from "./types" */

export class Workbench extends Viewer {
  /** What the rules say of the position on the board, once the engine has told. @type {Look | undefined} */
  #look;
  /** What the engine was last set to follow: a place, and whether the position before it is an exercise. @type {[Place?, boolean?]} */
  #followed = [];
  #standing = Object.assign(element("p", "soft"), { id: "standing" });
  #fen = Object.assign(element("span", "soft"), { id: "fen" });
  #question = Object.assign(element("input", ""), { placeholder: "Nf3", ariaLabel: "Another move", autocapitalize: "off", spellcheck: false });
  /** Hears where the reader is, and whether that is worth a step of the browser's Back. @type {(isStep: boolean) => void} */
  onVisit = () => {};

  /** @param {Engine} engine @param {Game} game */
  constructor(engine, game) {
    super(game.start);
    this.engine = engine;
    this.game = game;
    this.analysis = new AnalysisPanel(engine, (steps) => this.play(steps), () => this.showBoard());
    this.onMove = (/** @type {string} */ uci) => (this.isTrying ? engine.attempt(() => this.#try(uci)) : this.play(this.#look?.legal.filter((step) => step.uci === uci) ?? []));
    this.#question.addEventListener("keydown", ({ key }) => key === "Enter" && this.#askWhy());
    const copy = button("Copy the FEN", () => engine.attempt(() => navigator.clipboard.writeText(this.shown.fen)));
    this.story.prepend(this.analysis.element);
    this.story.append(element("div", "buttons", button("Why not", () => this.#askWhy()), this.#question, copy), this.#standing, this.#fen);
    this.keys.append(" Delete, Ctrl+Z undo.");
  }

  /** The place whose position is on the board. */
  get shown() {
    return (this.isTrying && this.place.parent) || this.place;
  }

  /** @returns {LegalMove[]} */
  get legal() {
    return (this.#look?.legal ?? []).map(({ uci, name }) => [uci ?? "", name.replace(/^\S+ /, "")]);
  }

  get keyActions() {
    return { ...super.keyActions, delete: () => this.#remove(), "ctrl+z": () => this.#undo() };
  }

  /** @param {Game} game @param {Place} place */
  open(game, place) {
    [this.game, this.start] = [game, game.start];
    this.moveList.build(this.start);
    this.go(place);
  }

  /** @param {Step[]} steps */
  play(steps, from = this.place) {
    const end = this.game.add(from, steps);
    this.onVisit(true);
    this.open(this.game, end);
  }

  /** A line of the review becomes a variation, in which the reader can go on. @param {"best" | "refutation"} line */
  enter(line, index = 0, feedback = "") {
    const from = line === "best" ? this.place.parent : this.place;
    const steps = this.lesson?.[line] ?? [];
    if (!from || steps.length === 0) return;
    this.game.add(from, steps);
    this.play(steps.slice(0, index + 1), from);
    this.feedback = feedback;
    this.render();
  }

  #remove() {
    this.open(this.game, this.game.remove(this.place));
  }

  #undo() {
    this.open(this.game, this.game.undo() ?? this.place);
  }

  #promote() {
    this.game.promote(this.place);
    this.rebuild();
  }

  /** @param {string} uci */
  async #try(uci) {
    const answer = await this.#judgeLive(this.shown, uci);
    if (answer) this.judge(uci, answer);
  }

  /** Of the move that was typed, or else of the one that has been played. */
  #askWhy() {
    const [typed, { parent, uci }] = [this.#question.value.trim(), this.place];
    this.engine.attempt(async () => {
      if (!typed && !(parent && uci)) throw new Error("type a move to ask about, such as e4");
      const answer = await (typed ? this.#judgeLive(this.shown, typed) : this.#judgeLive(parent ?? this.place, uci ?? ""));
      if (!answer) return;
      this.#question.value = "";
      this.#question.blur();
      this.feedback = this.isTrying ? answer.words : answer.verdict;
      this.render();
    });
  }

  /** No answer if the reader has moved on. @param {Place} from @param {string} move */
  async #judgeLive(from, move) {
    const followed = this.#followed;
    this.feedback = "Thinking…";
    this.render();
    /** @type {import("./types").Tasks["why"]["result"] | undefined} */
    let answer;
    try {
      answer = await this.engine.ask("why", { ...this.game.lineTo(from), move });
    } finally {
      // A search that was stopped has a successor, which must not be stopped in turn.
      if (followed === this.#followed && answer !== null) {
        this.feedback = "";
        this.render();
        this.analysis.resume();
      }
    }
    return followed === this.#followed ? answer : null;
  }

  /** Shows a review's news, and until its end leaves alone what the reader may be about to click. @param {boolean} isDone */
  showMarks(isDone) {
    this.moveList.remark();
    if (isDone && this.choices.childElementCount === 0) this.render();
    else this.showFigures();
  }

  /** Has the engine look at the position again. */
  refresh() {
    this.#followed = [];
    this.render();
  }

  render() {
    this.summary = this.game.standingReview?.summary ?? {};
    const [place, wasTrying] = this.#followed;
    if (place !== this.place || wasTrying !== this.isTrying) this.#follow();
    super.render();
    this.onVisit(false);
  }

  async #follow() {
    const followed = (this.#followed = /** @type {[Place, boolean]} */ ([this.place, this.isTrying]));
    const line = this.game.lineTo(this.shown);
    [this.#look, this.#standing.textContent, this.#fen.textContent] = [undefined, "", this.shown.fen];
    this.analysis.clear(this.isTrying ? "The lines are hidden while you try" : "");
    const [look] = await Promise.all([this.engine.ask("look", line), this.engine.ask("stop", {})]).catch(() => []);
    if (followed !== this.#followed) return;
    if (!look) return this.analysis.clear("The engine is not running");
    this.#look = look;
    this.#standing.textContent = [look.opening && `${look.opening}.`, look.standing].filter(Boolean).join(" ");
    if (!this.isTrying) this.analysis.follow(line, look);
    this.showBoard();
  }

  scene() {
    const scene = super.scene();
    const live = this.lesson ? [] : arrowOf("best", this.analysis.found?.lines[0].steps[0]);
    return { ...scene, arrows: [...scene.arrows, ...live] };
  }

  offers() {
    if (this.isTrying) return super.offers();
    const offer = (/** @type {string} */ text, /** @type {() => void} */ action, /** @type {unknown} */ isOpen) => Object.assign(button(text, action), { disabled: !isOpen });
    return [
      offer("Promote", () => this.#promote(), this.game.isAside(this.place)),
      offer("Delete", () => this.#remove(), this.place.parent),
      offer("Undo", () => this.#undo(), this.game.canUndo),
      ...super.offers(),
    ];
  }
}
