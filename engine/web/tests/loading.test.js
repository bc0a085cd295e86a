// The ways in which sites load the worker.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import webpack from "webpack";

import { SITE, TABIYA_WEB, open } from "./support.js";

/** Gives `window.heard` all that the worker in `engine` says, until it has moved. */
const CLIENT = `
  const [lines, progress, channel] = [[], [], new MessageChannel()];
  channel.port1.onmessage = ({ data }) => progress.push(data.percent);
  engine.postMessage({ progressPort: channel.port2 }, [channel.port2]);
  engine.postMessage({ unknown: true });
  engine.onerror = (error) => (window.heard = { lines: [error.message] });
  engine.onmessage = ({ data }) => lines.push(data) && /^(bestmove|info string ERROR)/.test(data) && (window.heard = { lines, progress });
  engine.postMessage("position fen 7k/8/6K1/8/8/8/8/R7 w");
  engine.postMessage("go depth 2");`;

/** A folder of the site's, for this test alone. */
function scratch(context) {
  const folder = mkdtempSync(join(TABIYA_WEB, "site-"));
  context.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function check(context, url) {
  const page = await open(context, url);
  const { lines, progress } = await (await page.waitForFunction(() => window.heard)).jsonValue();
  assert.ok(lines.every((line) => typeof line === "string") && lines.at(-1) === "bestmove a1a8", `${url}: ${lines}`);
  assert.equal(progress.indexOf(1), progress.length - 1);
}

test("the module is found by the worker's own name, or by its hash, also from a blob", async (context) => {
  const folder = scratch(context);
  const here = `/${basename(folder)}/`;
  mkdirSync(join(folder, "cdn"));
  for (const [from, to] of [["js", "stockfish.js"], ["wasm", "stockfish.wasm"], ["js", "alone.js"], ["wasm", "cdn/x.wasm"]]) {
    copyFileSync(join(TABIYA_WEB, `tabiya.${from}`), join(folder, to));
  }
  const blob = `URL.createObjectURL(await (await fetch("alone.js")).blob())`;
  for (const url of ['"stockfish.js?v=2"', `"alone.js#${here}cdn/x.wasm"`, `${blob} + "#" + encodeURIComponent("${here}cdn/x.wasm")`]) {
    writeFileSync(join(folder, "index.html"), `<script type="module">const engine = new Worker(${url}); ${CLIENT}</script>`);
    await check(context, `${SITE}${here.slice(1)}index.html`);
  }
});

test("the packed package is built by Vite and by webpack", async (context) => {
  const root = scratch(context);
  const tarball = readdirSync(TABIYA_WEB).find((name) => name.endsWith(".tgz"));
  execFileSync("npm", ["install", "--offline", "--silent", "--prefix", root, join(TABIYA_WEB, tarball)]);
  const bundled = 'const engine = new Worker(new URL("tabiya/worker.mjs", import.meta.url), { type: "module" });';
  const byUrl = 'import script from "tabiya/tabiya.js?url"; import wasm from "tabiya/tabiya.wasm?url"; const engine = new Worker(`${script}#${wasm}`);';
  const built = `${SITE}${basename(root)}/dist/index.html`;
  writeFileSync(join(root, "index.html"), '<script type="module" src="./main.js"></script>');
  for (const start of [byUrl, bundled.replace("worker.mjs", "worker-small.mjs"), bundled]) {
    writeFileSync(join(root, "main.js"), start + CLIENT);
    await build({ root, base: "./", logLevel: "error", configFile: false });
    await check(context, built);
  }

  rmSync(join(root, "dist"), { recursive: true });
  const options = { context: root, entry: "./main.js", mode: "production", output: { path: join(root, "dist") } };
  const stats = await new Promise((resolve, reject) => webpack(options, (error, stats) => (error ? reject(error) : resolve(stats))));
  assert.ok(!stats.hasErrors(), stats.toString());
  writeFileSync(join(root, "dist/index.html"), '<script src="./main.js"></script>');
  await check(context, built);
});
