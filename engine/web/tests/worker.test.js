import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { SITE, TABIYA, TABIYA_WEB, open } from "./support.js";

/** Returns a function that sends lines, and gives what the worker prints until a line begins with `end`. */
async function startWorker(context) {
  const page = await open(context, `${SITE}blank`, {}, (page) => page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" })));
  await page.evaluate(() => (window.engine = new Worker("tabiya.js")));
  const talk = ([lines, end]) =>
    new Promise((resolve) => {
      const heard = [];
      window.engine.onmessage = ({ data }) => heard.push(data) && new RegExp(`^${end}`).test(data) && resolve(heard);
      lines.forEach((line) => window.engine.postMessage(line));
    });
  return (lines, end) => page.evaluate(talk, [lines.split(" / "), end]);
}

test("the worker searches the very tree of the native build", async (context) => {
  const talk = await startWorker(context);
  const native = execFileSync(TABIYA, ["bench"], { encoding: "utf8" }).match(/(\d+) nodes \d+ nps/)[1];
  const result = (await talk("bench", "\\d+ nodes")).at(-1);
  context.diagnostic(result);
  assert.equal(result.split(" ")[0], native);
});

test("the small build is at most 3 MB with gzip, and searches as the native build does with its network", () => {
  const [script, module] = ["js", "wasm"].map((ending) => join(TABIYA_WEB, `tabiya-small.${ending}`));
  assert.ok(gzipSync(readFileSync(script)).length + gzipSync(readFileSync(module)).length <= 3_000_000);
  const search = (command, options, setting) => {
    const output = execFileSync(command, options, { input: `${setting}go depth 11\n`, encoding: "utf8" });
    return output.match(/^info depth 11 .*$/gm).at(-1).replace(/ (nps|time|hashfull) \d+/g, "");
  };
  const small = search("node", [script], "");
  assert.equal(small, search(TABIYA, [], "setoption name EvalFile value wasm/small.nnue\n"));
  assert.notEqual(small, search(TABIYA, [], ""));
});

test("isready and stop are answered during a search", async (context) => {
  const talk = await startWorker(context);
  await talk("uci / position startpos / go infinite", "info depth 12");
  assert.ok(!(await talk("isready", "readyok")).some((line) => line.startsWith("bestmove")));
  assert.match((await talk("stop", "bestmove")).at(-1), /^bestmove [a-h][12][a-h][34]/);
  await talk("go perft 9 / isready", "readyok");
  assert.match((await talk("stop", "info string")).at(-1), /perft was stopped/);
});

test("the options work, and bad input is survived", async (context) => {
  const talk = await startWorker(context);
  const lines = await talk("setoption name Hash value 64 / setoption name MultiPV value 3 / ucinewgame / go depth 6", "bestmove");
  assert.match(lines.at(-2), /^info depth 6 .* multipv 3 /);
  const castling = "setoption name UCI_Chess960 value true / position fen 4k3/8/8/8/8/8/8/RK6 w A - 0 1 / go depth 2 searchmoves b1a1";
  assert.match((await talk(castling, "bestmove")).at(-1), /^bestmove b1a1/);
  const weak = "setoption name UCI_LimitStrength value true / setoption name UCI_Elo value 800 / go movetime 60000";
  assert.ok(Number((await talk(weak, "bestmove")).at(-2).match(/ nodes (\d+)/)[1]) < 20000);

  const bad = ["position fen nonsense", "setoption name Hash value 999999", "setoption name Threads value 2", "setoption name EvalFile value x"];
  const errors = await talk(`${bad.join(" / ")} / isready`, "readyok");
  assert.equal(errors.filter((line) => line.startsWith("info string ERROR")).length, bad.length);
  assert.match((await talk("position startpos / go depth 3", "bestmove")).at(-1), /^bestmove [a-h]/);
});

test("the npm package runs under Node, as a module and as a command", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "tabiya-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const tarball = readdirSync(TABIYA_WEB).find((name) => name.endsWith(".tgz"));
  execFileSync("npm", ["install", "--offline", "--silent", "--prefix", cwd, join(TABIYA_WEB, tarball)]);
  const input = "position fen 7k/8/6K1/8/8/8/8/R7 w\ngo depth 3";
  const program = `import { createEngine } from "tabiya";
    const engine = createEngine();
    engine.onmessage = ({ data }) => console.log(data);
    engine.postMessage(${JSON.stringify(input)});`;
  const programs = [program, program.replace('"tabiya"', '"tabiya/tabiya-small.js"')].map((text) => ["--input-type=module", "--eval", text]);
  for (const command of [...programs, ["node_modules/.bin/tabiya"], ["node_modules/.bin/tabiya-small"]]) {
    assert.match(execFileSync("node", command, { cwd, input, encoding: "utf8" }), /\nbestmove a1a8\n$/);
  }
});
