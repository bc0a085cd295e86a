import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { GAME, HOSTILE, PHONE, SITE, TABIYA_BROWSER, fitsTheScreen, open, outage, picture } from "./support.js";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const LONG = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 11. Nbd2 Bb7 12. Bc2 Re8 13. Nf1 Bf8 14. Ng3 g6 15. Qe2 Nh5 16. Qxb5";

const sees = (page, place, text) => page.locator(place).filter({ hasText: text }).first().waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const square = (page, name) => page.locator(`[data-square=${name}]`);
const listed = async (page) => (await page.locator(".moves button").allTextContents()).join(" ");
const pick = (page, name) => page.locator(".moves").getByText(name).first().click();
const isKept = (page, text) => sees(page, "#games li", text);

async function paste(page, text, action = "Analyse") {
  await page.locator("#text").fill(text);
  await press(page, action);
}

async function play(page, moves) {
  for (const move of moves.split(" ")) {
    await page.locator(".board.live").waitFor();
    for (const name of [move.slice(0, 2), move.slice(2)]) await square(page, name).click();
  }
}

test("a review outlasts a reload, and stays while its moves are analysed", async (context) => {
  const page = await open(context, SITE);
  await paste(page, GAME, "Review the game");
  await isKept(page, "reviewed");
  await pick(page, "Nf6??");
  await page.reload();
  await sees(page, ".remark", "Allows mate in 1");
  await sees(page, "#lines li", "4. Qxf7#");
  await sees(page, ".figures table", HOSTILE);
  await picture(page, "page-wide");
  await page.locator("#lines").getByText("4. Qxf7#").first().click();
  await sees(page, "#score", "1-0");
  await press(page, "Back");
  await sees(page, ".remark", "Allows mate in 1");
});

test("played moves outlast Back and Forward, Analyse with an empty box, and the way to another browser", async (context) => {
  const page = await open(context, SITE);
  await play(page, "e2e4 c7c5");
  await page.goBack();
  await sees(page, "#fen", " b KQkq ");
  await page.goForward();
  await sees(page, "#standing", "Sicilian");
  await press(page, "Analyse");
  await sees(page, "#lines li", "2. ");
  assert.equal(await listed(page), "1. e4 c5");
  await sees(await open(context, page.url()), "#standing", "Sicilian");
});

test("the game is on the board during its review, which goes on through steps and moves until it is cancelled", async (context) => {
  const page = await open(context, SITE);
  await paste(page, LONG, "Review the game");
  await sees(page, ".moves", "Qxb5??");
  assert.ok(await page.locator("#reviewing").isVisible());
  await page.keyboard.press("ArrowLeft");
  await play(page, "a2a3");
  await sees(page, ".variation", "16. a3");
  await sees(page, ".figures table", "%");
  assert.match(await listed(page), /Nh5\S* 16\. Qxb5\?\? 16\. a3$/);

  await press(page, "Review the game");
  await press(page, "Cancel");
  await page.locator("#start-review").waitFor();
  assert.equal(await page.locator(".notice").count(), 0);
});

test("another move is a variation, to promote, delete and have back", async (context) => {
  const page = await open(context, SITE);
  await paste(page, "1. e4 e5 2. Nf3 -- 3. d4");
  await sees(page, ".moves", "d4");
  await pick(page, "1. e4");
  await play(page, "c7c5");
  const before = "1. e4 e5 1... c5 2. Nf3 -- 3. d4";
  assert.equal(await listed(page), before);
  await press(page, "Promote");
  assert.equal(await listed(page), "1. e4 c5 1... e5 2. Nf3 -- 3. d4");
  await page.keyboard.press("Delete");
  assert.equal(await listed(page), "1. e4 e5 2. Nf3 -- 3. d4");
  for (let turn = 0; turn < 2; turn++) await press(page, "Undo");
  assert.equal(await listed(page), before);
  await pick(page, "3. d4");
  await sees(page, "#lines li", "3... ");
});

test("any move is asked about, and a try is judged by the live engine", async (context) => {
  const page = await open(context, SITE, PHONE);
  await paste(page, GAME, "Review the game");
  await sees(page, ".figures table", "%");
  await pick(page, "4. Qf3");
  await sees(page, "#lines li", "4... ");
  await page.evaluate(() => window.scrollTo(0, 0));
  const lines = await page.locator("#lines").boundingBox();
  assert.ok(lines.y + lines.height < PHONE.viewport.height && (await fitsTheScreen(page)));
  await picture(page, "page-narrow");
  await page.getByLabel("Another move").click();
  await page.keyboard.type("Ba3");
  await press(page, "Why not");
  await sees(page, ".remark", "4... Ba3?? is a blunder");
  await press(page, "Try again");
  await play(page, "h5h6");
  await sees(page, ".remark", "Qh6 is a blunder");
  await play(page, "h5f7");
  await sees(page, ".remark", "Yes, Qxf7#");
});

test("a file is dropped, and its PGN and its report are saved", { skip: TABIYA_BROWSER === "firefox" && "its driver sees no downloads" }, async (context) => {
  const page = await open(context, SITE);
  await sees(page, "#lines li", "1. ");
  await page.evaluate(() => {
    const bytes = Uint8Array.from('1. d4 *\n\n[White "R\xe9ti"]\n\n1. f3 {mine [%clk 0:01:00]} e5 (1... d5 $1) 2. g4 Qh4# 0-1', (letter) => letter.charCodeAt(0));
    const event = new Event("drop");
    event.dataTransfer = { files: [new File([bytes], "games.pgn")] };
    document.dispatchEvent(event);
  });
  await page.locator("#number").fill("2");
  await page.keyboard.press("Enter");
  await sees(page, "#score", "0-1");
  const save = async (name) => (await Promise.all([page.waitForEvent("download"), press(page, name)]))[0];
  const report = await save("Save a report");
  await sees(page, ".score", "0-1");
  const pgn = readFileSync(await (await save("Save the PGN")).path(), "utf8").replaceAll("\n", " ");
  for (const text of ['[White "Réti"]', "{ mine [%clk 0:01:00] }", "( 1... d5 $1", "2. g4 $4", "Allows mate in 1", "[%eval #0]"]) assert.ok(pgn.includes(text), pgn);

  const path = `${await report.path()}.html`;
  await report.saveAs(path);
  const replay = await open(context, pathToFileURL(path).href);
  await pick(replay, "g4??");
  await press(replay, "Try again");
  await play(replay, "g2g4");
  await sees(replay, ".remark", "That is the move from the game");
});

test("pasting acts at once, the keys work after a promotion, and the analysis says when it has stopped", async (context) => {
  const page = await open(context, SITE);
  await sees(page, "#lines li", "1. ");
  await page.evaluate(() => document.dispatchEvent(Object.assign(new Event("paste"), { clipboardData: { getData: () => "8/5P1k/5K2/8/8/8/8/8 w" } })));
  await sees(page, "#score", "#2");
  await play(page, "f7f8");
  await press(page, "f8=Q");
  await sees(page, "#standing", "stalemate");
  await page.keyboard.press("ArrowLeft");
  await sees(page, "#score", "#2");
  await press(page, "New game");
  await sees(page, "#state", "Stopped at depth");
  await press(page, "Go deeper");
  await sees(page, "#state", "Analysing at depth");
});

test("two tabs keep each other's work, and a game is reopened and deleted", async (context) => {
  const first = await open(context, SITE);
  await play(first, "e2e4");
  await isKept(first, "e4");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await sees(second, ".moves", "e4");
  await play(first, "e7e5");
  await isKept(second, "e4 e5");
  await play(second, "c7c5");
  await sees(second, "#error", "kept as a copy");
  await press(first, "1. e4 c5");
  await sees(first, "#standing", "Sicilian");
  second.once("dialog", (dialog) => dialog.accept());
  await press(second, "Delete 1. e4 e5");
  await first.waitForFunction(() => document.querySelectorAll("#games li").length === 1);
});

test("a store that is full or blocked is reported, and the page goes on", async (context) => {
  for (const [fault, cause] of [
    ['IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }', "is full"],
    ['IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); }', "is blocked"],
  ]) {
    const page = await open(context, SITE, {}, (page) => page.addInitScript(fault));
    await play(page, "e2e4");
    await sees(page, "#error", cause);
    await sees(page, "#lines li", "1... ");
  }
});

test("after one visit it works offline", async (context) => {
  const page = await open(context, SITE);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  outage(context, /./);
  await page.reload();
  await paste(page, "1. f3 e5 2. g4", "Review the game");
  await sees(page, ".remark", "Allows mate in 1");
});

test("it starts on the small build, and keeps the full one once that is chosen, also offline", async (context) => {
  const mend = outage(context, /tabiya\.wasm/);
  const page = await open(context, `${SITE}#moves=e2e4`);
  await sees(page, "#lines li", "1... ");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.getByLabel("Full engine").check();
  await sees(page, "#error", "tabiya.wasm did not load");
  mend();
  await press(page, "Load it again");
  await sees(page, "#lines li", "1... ");
  while (!(await page.evaluate(() => caches.match("tabiya.wasm").then(Boolean)))) await page.waitForTimeout(100);

  outage(context, /./);
  await page.reload();
  await sees(page, "#lines li", "1... ");
  assert.ok(await page.getByLabel("Full engine").isChecked());
  await page.getByLabel("Full engine").uncheck();
  await page.keyboard.press("ArrowLeft");
  await sees(page, "#lines li", "1. ");
  assert.equal(await page.locator(".notice").count(), 0);
});

test("a failed download stays told, and can be tried again", async (context) => {
  const mend = outage(context, /\.wasm/);
  const page = await open(context, `${SITE}#moves=e2e4`);
  await sees(page, "#error", "did not load (503)");
  await press(page, "Analyse");
  await sees(page, "#state", "not running");
  await sees(page, "#error", "did not load (503)");
  mend();
  await press(page, "Load it again");
  await sees(page, "#lines li", "1... ");
  assert.equal(await page.locator(".notice").count(), 0);
  await sees(await open(context, SITE, {}, (page) => page.addInitScript(() => delete window.WebAssembly)), "#error", "lacks WebAssembly");
});

test("bad input is named, and the page goes on", async (context) => {
  const page = await open(context, SITE);
  await press(page, "Review the game");
  await sees(page, "#error", "no moves to review");
  for (const [text, cause] of [["8/8 w", "ranks"], ["1. e4 e5 2. Ke3", "White's move 2"], [HOSTILE, "FEN"], ["https://lichess.org/q7ZvsdUF", "for a game, save its PGN"]]) {
    await paste(page, text);
    await sees(page, "#error", cause);
  }
  await paste(page, "e4 e5 Nf3 1/2-1/2");
  await sees(page, "#lines li", "2... ");
});

test("whatever is done, the board, the list, the FEN and the analysis agree", async (context) => {
  const page = await open(context, SITE);
  let seed = 29;
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const clickAny = (selector) => page.evaluate(([selector, choice]) => {
    const all = document.querySelectorAll(selector);
    all[choice % all.length]?.click();
  }, [selector, random(1000)]);
  const actions = [
    () => clickAny("#lines li button"),
    () => clickAny("#lines li button"),
    () => clickAny(".moves button"),
    () => clickAny(".actions button"),
    () => clickAny("#games button:first-child"),
    () => page.keyboard.press(["ArrowLeft", "ArrowRight", "ArrowDown", "Home", "End", "f", "n", "b"][random(8)]),
    () => page.evaluate(() => history.length > 3 && location.hash.includes("moves") && history.back()),
    () => paste(page, ["1. f3 e5 2. g4 (2. e4 -- 3. d4)", "4k3/8/8/8/8/8/4P3/4K3 b"][random(2)], ["Analyse", "Review the game"][random(2)]),
  ];
  const agree = (start) => {
    const text = (selector) => document.querySelector(selector)?.textContent ?? "";
    const [placement, side, , , , number] = text("#fen").split(" ");
    const letters = placement.replaceAll("/", "").replace(/\d/g, (count) => " ".repeat(count));
    const names = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
    const isOnBoard = (letter, index) => {
      const name = "abcdefgh"[index % 8] + (8 - (index >> 3));
      const label = letter === " " ? name : `${name}, ${letter < "a" ? "white" : "black"} ${names[letter.toLowerCase()]}`;
      return document.querySelector(`[data-square=${name}]`).ariaLabel === label;
    };
    if (text(".remark").startsWith("Find a better")) return [...letters].every(isOnBoard);
    const address = new URLSearchParams(location.hash.slice(1));
    const [current, last] = [text(".moves [aria-current]"), address.get("moves")?.split("-").at(-1)];
    const isListed = last ? text(".remark b").endsWith(current) && (last === "0000" || /O-O/.test(current) || current.includes(last.slice(2, 4))) : !current && text("#fen") === (address.get("fen") ?? start);
    const isAnalysed = text("#lines button").startsWith(`${number}${side === "w" ? ". " : "... "}`) || text("#lines .verdict");
    const target = text("#lines button").match(/([KQRBN])/)?.[1];
    return [...letters].every(isOnBoard) && isListed && isAnalysed && (!target || letters.includes(side === "w" ? target : target.toLowerCase()));
  };
  for (let turn = 0; turn < 80; turn++) {
    if (await page.locator("#cancel").isVisible()) await page.locator("#start-review").waitFor();
    await actions[random(actions.length)]();
    await page.waitForFunction(agree, START);
  }
  assert.ok((await page.locator("#games li").count()) > 2);
});
