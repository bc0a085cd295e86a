import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { GAME, HOSTILE, PHONE, TABIYA, fitsTheScreen, open, picture } from "./support.js";

function report(context, pgn, options, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "tabiya-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "report.html");
  execFileSync(TABIYA, ["review", "-", "--nodes", "5000", "--html", path, ...flags], { input: pgn });
  return open(context, pathToFileURL(path).href, options);
}

const remark = (page) => page.locator(".remark").innerText();
const square = (page, name) => page.locator(`[data-square=${name}]`);
const press = async (page, keys) => {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
};

test("the game is replayed by keys, clicks and the graph", async (context) => {
  const page = await report(context, GAME);
  await press(page, "ArrowRight ArrowRight");
  assert.equal(await square(page, "e5").getAttribute("aria-label"), "e5, black pawn");
  await page.locator(".moves").getByText("Nf6??").click();
  assert.match(await remark(page), /Allows mate in 1: 4. Qxf7#/);
  assert.equal(await page.locator(".board path.best, .board path.refutation").count(), 2);
  await picture(page, "report-wide");

  const graph = await page.locator(".graph").boundingBox();
  const lastDot = await page.locator(".graph circle").last().boundingBox();
  assert.ok(lastDot.x > graph.x + graph.width - 10 && lastDot.x + lastDot.width < page.viewportSize().width);
  await page.mouse.click(graph.x + graph.width - 2, graph.y + 20);
  assert.match(await remark(page), /^5. Qxf6/);
});

test("either line is walked into, and out of", async (context) => {
  const page = await report(context, GAME);
  await page.locator(".moves").getByText("Nf6??").click();
  await press(page, "r");
  assert.equal(await square(page, "f7").getAttribute("aria-label"), "f7, white queen");
  await press(page, "ArrowLeft b");
  assert.equal(await square(page, "g8").getAttribute("aria-label"), "g8, black knight");
  await press(page, "ArrowRight Escape");
  assert.equal(await square(page, "f6").getAttribute("aria-label"), "f6, black knight");
});

test("try again is won by the keyboard alone", async (context) => {
  const page = await report(context, GAME);
  await press(page, "End ArrowLeft ArrowLeft t");
  // The cursor starts on e4.
  await press(page, "ArrowRight ArrowRight ArrowRight ArrowUp Enter ArrowUp Enter");
  assert.match(await remark(page), /Qh6 is a blunder.*Puts the queen on h6/);
  await press(page, "ArrowDown Enter ArrowUp ArrowUp ArrowLeft ArrowLeft Enter");
  assert.match(await remark(page), /Yes, Qxf7# is the best move/);
  await press(page, "Home");
  assert.match(await remark(page), /^Start/);
});

test("on a phone in the dark, all fits and try again takes taps", async (context) => {
  const page = await report(context, GAME, PHONE, "--player", "Roe");
  await page.locator(".moves").getByText("4. Qf3").tap();
  await picture(page, "report-narrow");
  await page.getByRole("button", { name: "Try again" }).tap();
  for (const name of ["h5", "f3"]) await square(page, name).tap();
  assert.match(await remark(page), /That is the move from the game. Qf3 is a blunder/);
  assert.ok(await fitsTheScreen(page));
  await page.locator(".graph").scrollIntoViewIfNeeded();
  assert.ok((await page.locator(".board").boundingBox()).y >= 0);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(25, 24, 22)");
});

test("any mate solves an exercise, and a piece can be dragged", async (context) => {
  const page = await report(context, '[FEN "6k1/5ppp/8/8/8/8/5PPP/RR4K1 w"]\n\n1. h3 *');
  for (const file of ["a", "b"]) {
    await press(page, "End t");
    await square(page, `${file}1`).dragTo(square(page, `${file}8`));
    assert.match(await remark(page), new RegExp(`Yes, R${file}8# is (as good as )?the best move`));
  }
});

test("the player is at the bottom, is led through their own errors, and keeps the place on a reload", async (context) => {
  const page = await report(context, GAME, {}, "--player", "Roe");
  assert.equal(await page.locator("[data-square]").first().getAttribute("data-square"), "h1");
  await page.locator(".profile h2").click();
  for (let turn = 0; turn < 4; turn++) {
    await press(page, "n");
    assert.match(await remark(page), /^\d\.\.\. /);
  }
  await page.getByRole("link", { name: "game 1, 3... Nf6??" }).first().click();
  await page.getByText("Allows mate in 1").waitFor();
  assert.equal(await page.locator(".score").innerText(), "#1");
  await press(page, "b");
  await page.reload();
  assert.match(await page.locator(".score").innerText(), /^[-+]?0\.\d\d, in the best line instead of 3... Nf6/);
});

test("a variation is listed with its marks, and is stepped through", async (context) => {
  const page = await report(context, "1. e4 e5 2. Nf3 (2. Qh5 Nf6 3. a3 Nxh5) Nc6 *");
  await page.locator(".variation").getByText("3. a3??").click();
  assert.match(await remark(page), /the queen on h5/);
  await press(page, "ArrowRight");
  assert.equal(await square(page, "h5").getAttribute("aria-label"), "h5, black knight");
  await press(page, "ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowRight");
  assert.match(await remark(page), /^2. Nf3/);
});

test("hostile names and comments stay text", async (context) => {
  const page = await report(context, GAME, {}, "--player", HOSTILE);
  await press(page, "ArrowRight");
  for (const place of [".game h2", ".remark", ".replay table", ".profile h2"]) {
    assert.ok((await page.locator(place).innerText()).includes(HOSTILE), place);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("a game is built only when it is opened", async (context) => {
  const page = await report(context, `${GAME}\n[FEN "8/P6k/8/8/8/8/8/K7 w"]\n\n1. a8=N *\n\n[Event "no moves"]\n\n*`);
  assert.equal(await page.locator(".replay").count(), 1);
  for (const index of [2, 1]) await page.locator("summary").nth(index).click();
  const second = page.locator("details").nth(1);
  await second.getByRole("button", { name: "Forward" }).click();
  await second.getByRole("button", { name: "Try again" }).click();
  for (const name of ["a7", "a8"]) await square(second, name).click();
  await second.getByRole("button", { name: "a8=B", exact: true }).click();
  assert.match(await remark(second), /a8=B is a blunder.*drawn by dead position/);
  assert.equal(await page.locator(".replay").count(), 3);
});
