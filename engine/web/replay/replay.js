// Stepping through a reviewed game. The HTML report holds this file inline, so it imports only types.

/** @import { Arrow, LegalMove, Lesson, MakeBoard, Played, ReviewedGame, Step } from "./types" */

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

class Replay {
  /** The moves of the game that are on the board, or that a side line branches from. */
  ply = 0;
  /** @type {{ line: "best" | "refutation", index: number } | null} */
  branch = null;
  isTrying = false;
  isFlipped = false;
  /** What is said about the reader's last try. */
  feedback = "";

  /** @param {ReviewedGame} game @param {MakeBoard} makeBoard */
  constructor(game, makeBoard) {
    this.game = game;
    this.board = makeBoard((from, to) => chooseMove(this.lesson?.legal ?? [], from + to, this.actions, (move) => this.judge(move)));
    this.graph = graph(game, (ply) => this.go(ply));
    this.remark = element("div", "remark");
    this.remark.role = "status";
    this.lines = element("div", "lines");
    this.actions = element("div", "buttons");
    this.moveButtons = game.moves.map(({ name, note }, index) => {
      const made = button(listed(name, index) + (note?.symbol ?? ""), () => this.go(index + 1));
      return Object.assign(made, { className: note?.kind ?? "", tabIndex: -1 });
    });
    this.moveList = element("div", "moves", ...this.moveButtons);
    const controls = element(
      "div",
      "buttons controls",
      button("|‹", () => this.go(0), "Start"),
      button("‹", () => this.step(-1), "Back"),
      button("›", () => this.step(1), "Forward"),
      button("›|", () => this.go(game.moves.length), "End"),
      button("Next error", () => this.goToError(1)),
      button("Flip", () => this.flip()),
    );
    const keys = element("p", "soft keys", "Keys: ← → step, N and P next and previous error, B best line, R refutation, T try again, F flip, Esc back.");
    const ruling = game.ruling ? [element("p", "ruling", game.ruling)] : [];
    const story = element("div", "story", this.remark, this.lines, this.actions, this.moveList, scoreTable(game), ...ruling);
    this.root = element("div", "replay", element("div", "stage", this.board.element, controls), story, this.graph.picture, keys);
    this.root.tabIndex = 0;
    this.root.role = "group";
    this.root.ariaLabel = "Replay";
    this.root.onkeydown = (event) => this.onKey(event);
    this.render();
  }

  /** @returns {Played | undefined} */
  get move() {
    return this.game.moves[this.ply - 1];
  }

  get lesson() {
    return this.move?.note?.lesson;
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.max(0, Math.min(ply, this.game.moves.length));
    [this.branch, this.isTrying, this.feedback] = [null, false, ""];
    this.render();
  }

  /** @param {number} by */
  step(by) {
    if (this.branch) this.enter(this.branch.line, this.branch.index + by);
    else this.go(this.ply + by);
  }

  /** @param {1 | -1} direction */
  goToError(direction) {
    const plies = this.game.moves.flatMap(({ note }, index) => (note && note.kind !== "Good" ? [index + 1] : []));
    if (direction < 0) plies.reverse();
    this.go(plies.find((ply) => direction * (ply - this.ply) > 0) ?? plies[0] ?? this.ply);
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
    [this.branch, this.isTrying, this.feedback] = [null, Boolean(this.lesson), ""];
    this.render();
    if (this.isTrying) this.board.focus();
  }

  /** @param {LegalMove} move */
  judge([uci, san]) {
    if (uci === this.lesson?.best[0].uci) return this.enter("best", 0, `Yes, ${san} is the best move.`);
    if (uci === this.move?.uci) this.feedback = `${san} is the move from the game. Look for a better one.`;
    else if (this.lesson?.good.includes(uci)) this.feedback = `${san} is good too. Can you find Tabiya's choice?`;
    else this.feedback = `${san} is not the move that Tabiya found. Try another.`;
    this.render();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => this.step(-1),
      arrowright: () => this.step(1),
      home: () => this.go(0),
      end: () => this.go(this.game.moves.length),
      escape: () => this.go(this.ply),
      n: () => this.goToError(1),
      p: () => this.goToError(-1),
      b: () => this.enter("best"),
      r: () => this.enter("refutation"),
      t: () => this.tryAgain(),
      f: () => this.flip(),
    };
    const action = actions[event.key.toLowerCase()];
    const isForBoard = this.isTrying && /^(Arrow|Home|End)/.test(event.key);
    if (action && !isForBoard && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      action();
    }
  }

  render() {
    const hadFocus = this.root.contains(document.activeElement);
    this.board.show({ ...this.scene(), isFlipped: this.isFlipped, legal: (this.isTrying && this.lesson?.legal) || [] });
    this.remark.replaceChildren(...this.words());
    this.lines.replaceChildren(...(this.lesson && !this.isTrying ? this.sideLines(this.lesson) : []));
    this.actions.replaceChildren(...this.offers());
    this.graph.point(this.ply);
    this.moveButtons.forEach((made, index) => (made.ariaCurrent = index + 1 === this.ply ? "step" : null));
    this.moveList.scrollTop = (this.moveButtons[this.ply - 1]?.offsetTop ?? 0) - this.moveList.clientHeight / 2;
    // What had the focus may be gone, and the keys must go on working.
    const isOnIdleBoard = !this.isTrying && this.board.element.contains(document.activeElement);
    if (hadFocus && (isOnIdleBoard || !this.root.contains(document.activeElement))) this.root.focus({ preventScroll: true });
  }

  /** @returns {{ fen: string, arrows: Arrow[] }} */
  scene() {
    const { game, move, lesson, branch } = this;
    const arrow = (/** @type {Arrow["kind"]} */ kind, /** @type {Step | undefined} */ step) => (step?.uci ? [{ uci: step.uci, kind }] : []);
    if (this.isTrying) return { fen: (game.moves[this.ply - 2] ?? game.start).fen, arrows: [] };
    if (branch && lesson) {
      const step = lesson[branch.line][branch.index];
      return { fen: step.fen, arrows: arrow(branch.line, step) };
    }
    const arrows = [...arrow("played", move), ...arrow("best", lesson?.best[0]), ...arrow("refutation", lesson?.refutation[0])];
    return { fen: (move ?? game.start).fen, arrows };
  }

  words() {
    const { move, feedback } = this;
    if (!move) return [element("p", "", element("b", "", "Start"), " ", element("span", "soft", this.game.start.score ?? ""))];
    if (this.isTrying) {
      const side = move.fen.endsWith("b") ? "White" : "Black";
      return [element("p", "", element("b", "", `Find a better move for ${side}.`)), element("p", "", feedback)];
    }
    const title = element("b", move.note?.kind ?? "", move.name + (move.note?.symbol ?? ""));
    return [
      element("p", "", title, " ", element("span", "soft", move.score ?? "")),
      element("p", "", feedback || (move.note?.remark ?? "")),
      element("p", "soft", move.comment ?? ""),
    ];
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
    const back = button("Back to the game", () => this.go(this.ply));
    if (this.isTrying) return [button("Show the answer", () => this.enter("best")), back];
    return [...(this.lesson ? [button("Try again", () => this.tryAgain())] : []), ...(this.branch ? [back] : [])];
  }
}

/** @param {ReviewedGame} game @param {MakeBoard} makeBoard */
export function replay(game, makeBoard) {
  return new Replay(game, makeBoard).root;
}
