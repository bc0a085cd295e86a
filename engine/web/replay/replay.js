// Stepping through a reviewed game. The HTML report holds this file inline, so it imports only types.

/** @import { Arrow, LegalMove, Lesson, MakeBoard, Place, Played, ReviewedGame, Step } from "./types" */

/**
 * An element with children. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
export function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => void} action @param {string} [label] for a text that is a symbol */
export function button(text, action, label) {
  const made = element("button", "", text);
  made.type = "button";
  made.onclick = action;
  if (label) made.ariaLabel = made.title = label;
  return made;
}

/**
 * Passes on the move between two squares. For a promotion it first asks which, with buttons in `place`.
 * @param {LegalMove[]} legal @param {string} squares @param {HTMLElement} place @param {(move: LegalMove) => void} play
 */
export function chooseMove(legal, squares, place, play) {
  const matches = legal.filter(([uci]) => uci.startsWith(squares));
  if (matches.length === 1) return play(matches[0]);
  const choices = matches.map((move) => button(move[1], () => play(move)));
  place.replaceChildren(...choices);
  choices[0]?.focus();
}

/** A move's name in a list, where Black's needs no number. @param {string} name @param {number} index */
export function listed(name, index) {
  return index > 0 ? name.replace(/^\d+\.\.\. /, "") : name;
}

/** @param {Step} move */
function moverOf(move) {
  return move.fen.endsWith("b") ? "white" : "black";
}

/** @param {ReviewedGame} game */
function scoreTable({ players }) {
  const headings = ["Player", "Accuracy"].map((text) => element("th", "", text));
  for (const { symbol, name } of players[0].marks) headings.push(Object.assign(element("th", "", symbol), { title: name }));
  const rows = players.map(({ name, accuracy, marks }) => {
    const cells = [accuracy === null ? "–" : `${accuracy.toFixed(1)}%`, ...marks.map(({ count }) => String(count))];
    return element("tr", "", element("th", "", name), ...cells.map((text) => element("td", "", text)));
  });
  return element("table", "", element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows));
}

/** White's chances, placed in percentages so that the dots keep their shape. @param {ReviewedGame} game @param {(ply: number) => void} go */
function graph({ start, moves }, go) {
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(moves.length, 1);
  const y = (/** @type {number} */ chances) => 96 - 0.92 * chances;
  const curve = [start, ...moves].map(({ chances }, ply) => `${x(ply)},${y(chances)}`).join(" ");
  const dots = moves.flatMap(({ note, chances }, index) =>
    note ? [drawing("circle", { class: note.kind, cx: `${x(index + 1)}%`, cy: `${y(chances)}%`, r: 5 })] : [],
  );
  const cursor = drawing("line", { class: "cursor", y2: "100%" });
  const area = drawing("polygon", { points: `0,100 ${curve} 100,100` });
  const picture = drawing(
    "svg",
    { class: "graph", role: "img", "aria-label": "White's winning chances, move by move" },
    drawing("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, area),
    drawing("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
    cursor,
    ...dots,
  );
  picture.addEventListener("click", ({ clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    go(Math.round(((clientX - left) / width) * moves.length));
  });
  const point = (/** @type {number} */ ply) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, `${x(ply)}%`));
  return { picture, point };
}

/**
 * The start, the moves of the main line, and then those of the variations. So a main-line place's number is its ply.
 * @param {ReviewedGame} game
 */
function placesOf({ start, moves }) {
  /** @type {Place[]} */
  const places = [{ number: 0, standing: start, ply: 0, variations: [] }];
  /** @param {Played[]} line @param {Place} from @param {number} [branchPly] */
  const add = (line, from, branchPly) => {
    /** @type {Place[]} */
    const added = [];
    for (const move of line) {
      const before = added.at(-1) ?? from;
      const place = { number: places.length, standing: move, move, before, ply: branchPly ?? places.length, variations: [] };
      before.next ??= place;
      places.push(place);
      added.push(place);
    }
    for (const place of added) {
      place.variations = (place.move?.variations ?? []).map((variation) => add(variation, place.before ?? from, place.ply));
    }
    return added;
  };
  add(moves, places[0]);
  return places;
}

/** The replay that was used last comes first. The keys go to the first that can be seen. @type {Replay[]} */
let replays = [];

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (!isTyping) replays.find(({ root }) => root.checkVisibility())?.onKey(event);
});

export class Replay {
  /** @type {{ line: "best" | "refutation", index: number } | null} */
  branch = null;
  isTrying = false;
  /** What is said about the reader's last try. */
  feedback = "";
  /** Hears each new address, which `visit` takes. @type {(address: string) => void} */
  onVisit = () => {};

  /** @param {ReviewedGame} game @param {MakeBoard} makeBoard */
  constructor(game, makeBoard) {
    this.game = game;
    this.places = placesOf(game);
    /** The move that is on the board, or that an engine's line branches from. */
    this.place = this.places[0];
    this.isFlipped = game.viewer === "black";
    this.board = makeBoard((from, to) => chooseMove(this.legal, from + to, this.actions, ([uci]) => this.judge(uci)));
    this.graph = graph(game, (ply) => this.go(this.places[Math.max(0, Math.min(ply, game.moves.length))]));
    this.remark = element("div", "remark");
    this.remark.role = "status";
    this.lines = element("div", "lines");
    this.actions = element("div", "buttons");
    /** @type {HTMLElement[]} By the number of the place. */
    this.moveButtons = [];
    this.moveList = element("div", "moves", ...this.list(this.places.slice(1, game.moves.length + 1)));
    const controls = element(
      "div",
      "buttons controls",
      button("|‹", () => this.go(this.places[0]), "Start"),
      button("‹", () => this.step(-1), "Back"),
      button("›", () => this.step(1), "Forward"),
      button("›|", () => this.go(this.places[game.moves.length]), "End"),
      button("Next error", () => this.goToError(1)),
      button("Flip", () => this.flip()),
    );
    const keys = element("p", "soft keys", "Keys: ← → step, N and P next and previous error, B best line, R refutation, T try again, F flip, Esc back.");
    const notices = [game.ruling, game.omission].flatMap((text) => (text ? [element("p", "ruling", text)] : []));
    const story = element("div", "story", this.remark, this.lines, this.actions, this.moveList, scoreTable(game), ...notices);
    this.root = element("div", "replay", element("div", "stage", this.board.element, controls), story, this.graph.picture, keys);
    this.root.tabIndex = 0;
    this.root.role = "group";
    this.root.ariaLabel = "Replay";
    this.root.addEventListener("focusin", () => this.takeKeys());
    this.render();
  }

  get move() {
    return this.place.move;
  }

  get lesson() {
    return this.move?.note?.lesson;
  }

  /** @returns {LegalMove[]} */
  get legal() {
    return (this.lesson?.tries ?? []).map(([uci, san]) => [uci, san]);
  }

  /** Such as "41", "41/try" or "41/best/2". */
  get address() {
    const rest = this.branch ? [this.branch.line, this.branch.index] : this.isTrying ? ["try"] : [];
    return [this.place.number, ...rest].join("/");
  }

  /** @param {string} address */
  visit(address) {
    const [number, line, index] = address.split("/");
    this.go(this.places[Number(number)] ?? this.places[0]);
    if (line === "try") this.tryAgain();
    if (line === "best" || line === "refutation") this.enter(line, Math.trunc(Number(index)) || 0);
  }

  takeKeys() {
    replays = [this, ...replays.filter((other) => other !== this && other.root.isConnected)];
  }

  /** The buttons of a line, with its variations between them. @param {Place[]} line @returns {HTMLElement[]} */
  list(line) {
    return line.flatMap((place, index) => {
      const { name = "", note } = place.move ?? {};
      const followsVariation = line[index - 1]?.variations.length > 0;
      const made = button(listed(name, followsVariation ? 0 : index) + (note?.symbol ?? ""), () => this.go(place));
      this.moveButtons[place.number] = Object.assign(made, { className: note?.kind ?? "", tabIndex: -1 });
      return [made, ...place.variations.map((variation) => element("div", "variation", ...this.list(variation)))];
    });
  }

  /** @param {Place} place */
  go(place) {
    [this.place, this.branch, this.isTrying, this.feedback] = [place, null, false, ""];
    this.render();
  }

  /** @param {1 | -1} by */
  step(by) {
    if (this.branch) this.enter(this.branch.line, this.branch.index + by);
    else this.go((by > 0 ? this.place.next : this.place.before) ?? this.place);
  }

  /** @param {1 | -1} direction */
  goToError(direction) {
    const { viewer } = this.game;
    const errors = this.places.filter(({ move }) => move?.note && move.note.kind !== "Good" && (!viewer || viewer === moverOf(move)));
    if (direction < 0) errors.reverse();
    this.go(errors.find(({ number }) => direction * (number - this.place.number) > 0) ?? errors[0] ?? this.place);
  }

  /** Stepping back from a line's first move returns to the game. @param {"best" | "refutation"} line */
  enter(line, index = 0, feedback = "") {
    const last = Math.min(index, (this.lesson?.[line].length ?? 0) - 1);
    [this.branch, this.isTrying, this.feedback] = [last < 0 ? null : { line, index: last }, false, feedback];
    this.render();
  }

  flip() {
    this.isFlipped = !this.isFlipped;
    this.render();
  }

  tryAgain() {
    [this.branch, this.isTrying, this.feedback] = [null, this.legal.length > 0, ""];
    this.render();
    if (this.isTrying) this.board.focus();
  }

  /** @param {string} tried in coordinates */
  judge(tried) {
    const [, , isGood, answer] = this.lesson?.tries.find(([uci]) => uci === tried) ?? [];
    if (tried === this.lesson?.best[0].uci) return this.enter("best", 0, `Yes, ${answer}`);
    if (tried === this.move?.uci) this.feedback = `That is the move from the game. ${answer}`;
    else this.feedback = isGood ? `Yes, ${answer}` : `${answer} Try another.`;
    this.render();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => this.step(-1),
      arrowright: () => this.step(1),
      home: () => this.go(this.places[0]),
      end: () => this.go(this.places[this.game.moves.length]),
      escape: () => this.go(this.place),
      n: () => this.goToError(1),
      p: () => this.goToError(-1),
      b: () => this.enter("best"),
      r: () => this.enter("refutation"),
      t: () => this.tryAgain(),
      f: () => this.flip(),
    };
    const action = actions[event.key.toLowerCase()];
    const isForBoard = this.isTrying && this.board.element.contains(document.activeElement) && /^(Arrow|Home|End)/.test(event.key);
    if (action && !isForBoard && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      action();
    }
  }

  render() {
    const hadFocus = this.root.contains(document.activeElement);
    this.takeKeys();
    this.board.show({ ...this.scene(), isFlipped: this.isFlipped, legal: this.isTrying ? this.legal : [] });
    this.remark.replaceChildren(...this.words());
    this.lines.replaceChildren(...(this.lesson && !this.isTrying ? this.sideLines(this.lesson) : []));
    this.actions.replaceChildren(...this.offers());
    this.graph.point(this.place.ply);
    this.moveButtons.forEach((made, number) => (made.ariaCurrent = number === this.place.number ? "step" : null));
    this.moveList.scrollTop = (this.moveButtons[this.place.number]?.offsetTop ?? 0) - this.moveList.clientHeight / 2;
    this.onVisit(this.address);
    // What had the focus may be gone.
    const isOnIdleBoard = !this.isTrying && this.board.element.contains(document.activeElement);
    if (hadFocus && (isOnIdleBoard || !this.root.contains(document.activeElement))) this.root.focus({ preventScroll: true });
  }

  /** @returns {{ fen: string, arrows: Arrow[] }} */
  scene() {
    const { place, move, lesson, branch } = this;
    const arrow = (/** @type {Arrow["kind"]} */ kind, /** @type {Step | undefined} */ step) => (step?.uci ? [{ uci: step.uci, kind }] : []);
    if (this.isTrying) return { fen: (place.before ?? place).standing.fen, arrows: [] };
    if (branch && lesson) {
      const step = lesson[branch.line][branch.index];
      return { fen: step.fen, arrows: arrow(branch.line, step) };
    }
    const arrows = [...arrow("played", move), ...arrow("best", lesson?.best[0]), ...arrow("refutation", lesson?.refutation[0])];
    return { fen: place.standing.fen, arrows };
  }

  words() {
    const { game, move, lesson, branch, feedback } = this;
    /** @param {string} kind @param {string} name @param {string | null} score */
    const title = (kind, name, score) => element("p", "", element("b", kind, name), " ", element("span", "soft score", score ?? ""));
    if (!move) return [title("", "Start", game.start.score), element("p", "soft", game.opening ?? "")];
    if (this.isTrying) {
      const side = moverOf(move) === "white" ? "White" : "Black";
      return [title("", `Find a better move for ${side}.`, null), element("p", "", feedback)];
    }
    const played = move.name + (move.note?.symbol ?? "");
    const remark = element("p", "", feedback || (move.note?.remark ?? ""));
    if (branch && lesson) {
      const [score, role] = branch.line === "best" ? [lesson.bestScore, "best line instead"] : [move.score, "refutation"];
      return [title("", lesson[branch.line][branch.index].name, `${score}, in the ${role} of ${played}`), remark];
    }
    return [title(move.note?.kind ?? "", played, move.score), remark, element("p", "soft", move.comment ?? "")];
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
    return [...(this.legal.length > 0 ? [button("Try again", () => this.tryAgain())] : []), ...(this.branch ? [back] : [])];
  }
}
