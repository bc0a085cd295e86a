// The HTML report's own part: exercises whose answers are in the file, and opening each game on demand.

import { allPlaces, treeOf } from "./tree.js";
import { Viewer } from "./viewer.js";

/** @import { LegalMove, ReviewedGame } from "./types" */

class Replay extends Viewer {
  /** @param {ReviewedGame} game */
  constructor(game) {
    super(treeOf(game));
    this.summary = game;
    this.places = allPlaces(this.start);
    this.isFlipped = game.viewer === "black";
    /** Once it is set, the address follows the place. */
    this.id = "";
    this.onMove = (/** @type {string} */ tried) => {
      const [, , isGood = false, words = ""] = this.lesson?.tries.find(([uci]) => uci === tried) ?? [];
      this.judge(tried, { isGood, words });
    };
    this.rebuild();
  }

  get canTry() {
    return Boolean(this.lesson?.tries.length);
  }

  /** @returns {LegalMove[]} */
  get legal() {
    return (this.isTrying ? (this.lesson?.tries ?? []) : []).map(([uci, san]) => [uci, san]);
  }

  /** @param {string[]} address such as 41, 41/try or 41/best/2 */
  visit([number, line, index]) {
    this.go(this.places[Number(number)] ?? this.start);
    if (line === "try") this.tryAgain();
    if (line === "best" || line === "refutation") this.enter(line, Math.trunc(Number(index)) || 0);
  }

  render() {
    super.render();
    const rest = this.branch ? [this.branch.line, this.branch.index] : this.isTrying ? ["try"] : [];
    if (this.id) history.replaceState(null, "", `#${[this.id, this.places.indexOf(this.place), ...rest].join("/")}`);
  }
}

/** @type {Map<Element, Replay>} */
const opened = new Map();

/** A game is built only once it is opened, so that a file of hundreds loads at once. @param {HTMLDetailsElement} game */
function open(game) {
  const data = game.querySelector("script");
  if (!game.open || !data) return;
  const view = new Replay(JSON.parse(data.text));
  opened.set(game, view);
  data.replaceWith(view.root);
  view.root.focus({ preventScroll: true });
  view.id = game.id;
}

/** Goes to the move that the address bar names, as after a reload or a click in the player's summary. */
function followLink() {
  const [id, ...address] = location.hash.slice(1).split("/");
  const game = document.getElementById(id);
  if (!(game instanceof HTMLDetailsElement)) return;
  game.open = true;
  open(game);
  opened.get(game)?.visit(address);
  game.scrollIntoView();
}

document.addEventListener("toggle", ({ target }) => target instanceof HTMLDetailsElement && open(target), true);
document.querySelector("details")?.toggleAttribute("open", true);
document.querySelectorAll("details").forEach(open);
window.addEventListener("hashchange", followLink);
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", followLink);
else followLink();
