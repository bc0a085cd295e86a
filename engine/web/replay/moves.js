// The list of a game's moves, with each variation on lines of its own.

import { button, element } from "./dom.js";
import { lineFrom } from "./tree.js";

/** @import { Place } from "./types" */

/** The glyphs of PGN from number 1 on. */
const GLYPHS = ["!", "?", "!!", "??", "!?", "?!"];

/** A move's name in a list, where Black's needs no number. @param {string} name @param {number} index */
export function listed(name, index) {
  return index > 0 ? name.replace(/^\d+\.\.\. /, "") : name;
}

/** With the review's mark, or else the annotator's. @param {Place} place */
export function marked({ name, note, nags = [] }) {
  return name + (note?.symbol || (nags.map((nag) => GLYPHS[nag - 1]).find(Boolean) ?? ""));
}

export class MoveList {
  element = element("div", "moves");
  /** @type {Map<Place, HTMLElement>} */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;

  /** @param {(place: Place) => void} go */
  constructor(go) {
    this.go = go;
  }

  /** @param {Place} root */
  build(root) {
    this.#buttons.clear();
    this.element.replaceChildren(...this.#list(lineFrom(root).slice(1)));
    this.remark();
  }

  /** Shows new marks on the same buttons, so that a click on its way is not lost. */
  remark() {
    for (const [place, made] of this.#buttons) {
      const text = listed(marked(place), Number(made.dataset.run));
      if (made.textContent !== text) made.textContent = text;
      made.className = place.note?.kind ?? "";
    }
  }

  /** @param {Place} place */
  point(place) {
    const next = this.#buttons.get(place);
    if (next === this.#current) return;
    if (this.#current) this.#current.ariaCurrent = null;
    if (next) next.ariaCurrent = "step";
    this.#current = next;
    this.element.scrollTop = (next?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }

  /** @param {Place[]} line @returns {HTMLElement[]} */
  #list(line) {
    let run = 0;
    return line.flatMap((place) => {
      const made = Object.assign(button("", () => this.go(place)), { tabIndex: -1 });
      made.dataset.run = String(run);
      this.#buttons.set(place, made);
      const [first, ...others] = place.parent?.children ?? [];
      const variations = first === place ? others : [];
      run = variations.length > 0 ? 0 : run + 1;
      return [made, ...variations.map((other) => element("div", "variation", ...this.#list(lineFrom(other))))];
    });
  }
}
