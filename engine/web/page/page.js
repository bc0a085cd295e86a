// The page: what its buttons, its address, and whatever is pasted or dropped do to the game on the board.

import { offerBuilds } from "./build.js";
import { Engine } from "./engine.js";
import { bytesOf, download, report } from "./files.js";
import { Game, START } from "./game.js";
import { Library } from "./library.js";
import { tell } from "./notices.js";
import { Reviewer } from "./reviewer.js";
import { Workbench } from "./workbench.js";

/** @import { Source } from "./types" */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [text, number, picker] = /** @type {HTMLInputElement[]} */ (["text", "number", "file"].map(part));

const engine = new Engine();
const library = new Library(part("games"), (id) => engine.attempt(() => reopen(id)), () => writeAddress(false));
const bench = new Workbench(engine, library.adopt(Game.from()));
const reviewer = new Reviewer((share) => {
  [part("reviewing").hidden, part("start-review").hidden] = [share === undefined, share !== undefined];
  /** @type {HTMLProgressElement} */ (part("bar")).value = share ?? 0;
});
/** What the game was read from, whose other games can be chosen. @type {Source | undefined} */
let source;
/** Until the address has been followed, the board is not what it names. */
let isFollowingAddress = false;
/** Numbers the wishes for another game, so that a late answer to an earlier one is dropped. */
let wish = 0;
/** The reading of the last text, which a review waits for. @type {Promise<unknown>} */
let reading = Promise.resolve();

/** The game's id means something only in this browser, and the rest in any. @param {boolean} isStep */
function writeAddress(isStep) {
  if (isFollowingAddress) return;
  const { fen, moves } = bench.game.lineTo(bench.place);
  const fields = new URLSearchParams({ game: bench.game.id, ...(fen !== START && { fen }), ...(moves.length > 0 && { moves: moves.join("-") }) });
  if (isStep) history.pushState(null, "", `#${fields}`);
  else if (location.hash !== `#${fields}`) history.replaceState(null, "", `#${fields}`);
}

async function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const line = { fen: fields.get("fen") ?? START, moves: fields.get("moves")?.split("-") ?? [] };
  const ours = ++wish;
  isFollowingAddress = true;
  try {
    let game = await library.find(fields.get("game") ?? "");
    if (!game && (fields.has("fen") || fields.has("moves"))) {
      const { fen, steps } = await engine.ask("follow", line);
      game = Game.from(fen);
      game.add(game.start, steps);
    }
    game = library.adopt(game ?? Game.from());
    if (ours === wish) bench.open(game, game.follow(line.moves));
  } finally {
    // If the engine has failed, the address must outlast that.
    if (ours === wish) isFollowingAddress = engine.hasFailed;
    writeAddress(false);
  }
}

/** @param {Game} game */
function show(game) {
  writeAddress(true);
  isFollowingAddress = false;
  bench.open(game, game.mainLine.at(-1) ?? game.start);
}

/** @param {string} id */
async function reopen(id) {
  const ours = ++wish;
  const game = await library.find(id);
  if (game && ours === wish) show(game);
  window.scrollTo(0, 0);
}

/** @param {Source} from */
async function read(from) {
  const ours = ++wish;
  const { game: flat, warnings, hasMore } = await engine.ask("read", from);
  if (ours !== wish) return;
  const game = library.adopt(new Game(flat));
  game.onChange();
  show(game);
  [source, number.value, part("which").hidden] = [from, String(from.number), !hasMore && from.number === 1];
  if (text.value.trim() === from.text) text.value = "";
  text.blur();
  if (warnings.length > 0) tell("input", warnings.map((warning) => `Warning: ${warning}.`).join(" "));
}

/** Reads what has been typed, if anything has. */
function readText() {
  return (reading = text.value.trim() ? read({ text: text.value.trim(), isFile: false, number: 1 }) : reading.catch(() => {}));
}

/** @param {File | undefined} file */
function openFile(file) {
  if (file) engine.attempt(() => (reading = bytesOf(file).then((bytes) => read({ text: bytes, isFile: true, number: 1 }))));
}

/** @param {boolean} withExercises */
async function review(withExercises) {
  await readText();
  const { game } = bench;
  return { game, reviewed: await reviewer.review(game, (isDone) => game === bench.game && bench.showMarks(isDone), withExercises) };
}

/** @type {Record<string, () => Promise<unknown>>} */
const ACTIONS = {
  async load() {
    if (engine.hasFailed) engine.restart();
    await (text.value.trim() ? readText() : bench.refresh());
  },
  "start-review": () => review(false),
  cancel: async () => reviewer.cancel(),
  new: async () => (wish++, show(library.adopt(Game.from()))),
  open: async () => picker.click(),
  "save-pgn": async () => download(bench.game.title, "pgn", await engine.ask("write", { game: bench.game.flat })),
  async "save-report"() {
    const { game, reviewed } = await review(true);
    if (reviewed) download(game.title, "html", await report(game.title, reviewed));
  },
};

for (const [id, action] of Object.entries(ACTIONS)) {
  part(id).onclick = () => engine.attempt(action);
  // Until now, a click would have been lost.
  part(id).removeAttribute("disabled");
}
picker.onchange = () => (openFile(picker.files?.[0]), (picker.value = ""));
number.onchange = () => engine.attempt(async () => source && read({ ...source, number: Math.max(1, Math.trunc(Number(number.value))) }));
document.addEventListener("paste", (event) => {
  const pasted = event.clipboardData?.getData("text").trim();
  if (!pasted || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  text.value = pasted;
  engine.attempt(readText);
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
window.addEventListener("popstate", () => engine.attempt(followAddress));

offerBuilds(() => engine.restart());
engine.onLoading = (/** @type {string} */ words) => bench.analysis.clear(words);
engine.onRestart = () => (isFollowingAddress ? engine.attempt(followAddress) : bench.refresh());
bench.onVisit = writeAddress;
part("bench").replaceWith(bench.root);
engine.attempt(followAddress);
bench.rebuild();
// Only once the engine is here, so that it is not downloaded twice at the same time.
engine.ask("look", { fen: START, moves: [] }).then(() => navigator.serviceWorker?.register("offline.js")).catch(() => {});
