import assert from "node:assert/strict";
import { test } from "node:test";

import { GAME, HOSTILE, PHONE, SITE, fitsTheScreen, open, picture } from "./support.js";

const sees = (page, place, text) => page.locator(place).filter({ hasText: text }).first().waitFor();
const square = (page, name) => page.locator(`g-chess-board:visible [data-square=${name}]`);

async function paste(page, text, action = "Analyse") {
  await page.locator("#text").fill(text);
  await page.getByRole("button", { name: action, exact: true }).click();
}

test("pieces are moved by mouse and keyboard, and the lines follow", async (context) => {
  const page = await open(context, SITE);
  await sees(page, "#lines li", "1. ");
  for (const name of ["e2", "e4"]) await square(page, name).click();
  await sees(page, "#standing", "Black to move");
  await square(page, "c7").focus();
  for (const key of ["Enter", "ArrowUp", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#moves", "c5");
  await sees(page, "#chances", /depth 1\d/);
  assert.equal(await page.locator("#lines li").count(), 3);
  await picture(page, "page-wide");
});

test("a position is judged by the rules, and a promotion is asked for", async (context) => {
  const page = await open(context, SITE);
  await paste(page, "8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/8 w");
  await sees(page, "#standing", "dead position");
  await paste(page, "8/5P1k/5K2/8/8/8/8/8 w");
  await sees(page, "#score", "#2");
  for (const name of ["f7", "f8"]) await square(page, name).click();
  await page.getByRole("button", { name: "f8=Q" }).click();
  await sees(page, "#standing", "stalemate");
});

test("nothing that is typed or clicked is lost while the page's script is on its way", async (context) => {
  let deliver;
  const typed = new Promise((resolve) => (deliver = resolve));
  const page = await open(context, SITE, {}, (page) => page.route("**/page.js", (route) => typed.then(() => route.continue())));
  await page.locator("#text").fill("1. f3 e5 2. g4");
  for (const id of ["#load", "#start-review"]) assert.ok(await page.locator(id).isDisabled(), id);
  deliver();
  await page.getByRole("button", { name: "Review the game" }).click();
  await sees(page, "#review .moves", "g4??");
});

test("a game is reviewed on a phone", async (context) => {
  const page = await open(context, SITE, PHONE);
  await paste(page, GAME);
  await sees(page, "#lines li", "5... ");
  await picture(page, "page-narrow");
  await page.getByRole("button", { name: "Review the game" }).tap();
  await page.locator("#review .moves").getByText("4. Qf3").tap();
  await sees(page, ".remark", "Missed mate in 1");
  await sees(page, "#review table", HOSTILE);
  await picture(page, "page-review-narrow");
  await page.getByRole("button", { name: "Try again" }).tap();
  for (const name of ["h5", "f7"]) await square(page, name).tap();
  await sees(page, ".remark", "Yes, Qxf7#");
  assert.ok(await fitsTheScreen(page));
  await page.getByRole("button", { name: "Back to analysis" }).tap();
  await sees(page, "#lines li:visible", "5... ");
});

test("bad input is named, and the page goes on", async (context) => {
  const page = await open(context, SITE);
  await page.getByRole("button", { name: "Review the game" }).click();
  await sees(page, "#error", "no moves to review");
  for (const [text, cause] of [["8/8 w", "ranks"], ["1. e4 e5 2. Ke3", "White's move 2"], [HOSTILE, "FEN"]]) {
    await paste(page, text);
    await sees(page, "#error", cause);
  }
  await paste(page, "1. f3 e5 2. g4");
  await sees(page, "#score", "#-1");
});

test("a browser or a host that lacks something is told so", async (context) => {
  for (const [prepare, cause] of [
    [(page) => page.addInitScript(() => delete window.WebAssembly), "lacks WebAssembly"],
    [(page) => page.context().route("**/tabiya.wasm", (route) => route.fulfill({ status: 404 })), "did not load (404)"],
    [(page) => page.context().route("**/tabiya.wasm", (route) => route.fulfill({ body: "junk" })), "SIMD"],
  ]) {
    await sees(await open(context, SITE, {}, prepare), "#error", cause);
  }
});
