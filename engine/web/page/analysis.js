// The live lines of the position on the board.

import { button, element } from "../replay/dom.js";
import { listed } from "../replay/moves.js";

/** @import { Step } from "../replay/types" */
/** @import { Engine } from "./engine.js" */
/** @import { Analysis, Line, Look } from "./types" */

/** A page that is left open must not drain a battery. Each wish to go deeper gets so many times longer. */
const FIRST_SECONDS = 15;
const DEEPER = 4;

export class AnalysisPanel {
  #score = Object.assign(element("b", ""), { id: "score" });
  #state = Object.assign(element("span", "soft"), { id: "state" });
  #deeper = Object.assign(button("Go deeper", () => this.#search(this.#seconds * DEEPER)), { hidden: true });
  #lines = Object.assign(element("ol", "lines"), { id: "lines" });
  element = element("div", "analysis", element("div", "gauge buttons", this.#score, this.#state, this.#deeper), this.#lines);
  /** @type {Line | undefined} */
  #line;
  #seconds = FIRST_SECONDS;
  /** Numbers the searches, so that late news of an earlier one is dropped. */
  #wish = 0;
  /** @type {Analysis | undefined} */
  found;

  /** @param {Engine} engine @param {(steps: Step[]) => void} play @param {() => void} onNews */
  constructor(engine, play, onNews) {
    this.engine = engine;
    this.play = play;
    this.onNews = onNews;
  }

  /** Shows only words, and has the engine rest. @param {string} words */
  clear(words = "", score = "") {
    this.#wish++;
    this.found = this.#line = undefined;
    [this.#score.textContent, this.#state.textContent, this.#deeper.hidden] = [score, words, true];
    this.#lines.replaceChildren();
  }

  /** @param {Line} line @param {Look} look */
  follow(line, look) {
    this.clear(look.result ? "" : "Analysing", look.result ?? "");
    if (look.result) return this.#lines.append(element("li", "verdict", look.standing));
    this.#line = line;
    this.#search(FIRST_SECONDS);
  }

  /** After another search has interrupted it. */
  resume() {
    this.#search(this.#seconds);
  }

  /** @param {number} seconds */
  async #search(seconds) {
    if (!this.#line) return;
    const wish = ++this.#wish;
    [this.#seconds, this.#deeper.hidden] = [seconds, true];
    this.#showState("Analysing");
    const hear = (/** @type {Analysis} */ news) => wish === this.#wish && news.depth >= (this.found?.depth ?? 0) && this.#show(news);
    const isDone = await this.engine.ask("analyse", { ...this.#line, seconds }, hear).catch(() => false);
    if (wish !== this.#wish) return;
    this.#showState(isDone === null ? "Paused" : "Stopped");
    this.#deeper.hidden = !isDone;
  }

  /** @param {string} state */
  #showState(state) {
    const [white, draw, black] = (this.found?.lines[0].chances ?? []).map((thousandths) => Math.round(thousandths / 10));
    this.#state.textContent = this.found ? `${state} at depth ${this.found.depth}\nWhite ${white}%, draw ${draw}%, Black ${black}%` : state;
  }

  /** @param {Analysis} found */
  #show(found) {
    this.found = found;
    this.#score.textContent = found.lines[0].score;
    this.#showState("Analysing");
    const row = (/** @type {Analysis["lines"][0]} */ { score, steps, grounds }) => {
      const moves = steps.map(({ name }, index) => Object.assign(button(listed(name, index), () => this.play(steps.slice(0, index + 1))), { tabIndex: -1 }));
      return element("li", "", element("b", "", score), ...moves, grounds);
    };
    this.#lines.replaceChildren(...found.lines.map(row));
    this.onNews();
  }
}
