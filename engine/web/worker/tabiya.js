// The end of `tabiya.js`, which is a classic worker, a module for Node, and a command.

/** @param {(line: string) => void} post @param {(hasFailed: boolean) => void} exit */
function startUnderNode(post, exit) {
  const engine = new Engine({ post, soon: setImmediate, exit });
  engine.start(() => require("node:fs/promises").readFile(__filename.replace(/\.c?js$/, ".wasm")));
  return engine;
}

/** @returns {import("./tabiya").Tabiya} */
function createEngine() {
  /** @type {import("./tabiya").Tabiya} */
  const handle = { onmessage: null, postMessage: (line) => engine.take(String(line)), terminate: () => engine.take("quit") };
  const engine = startUnderNode(
    (data) => queueMicrotask(() => handle.onmessage?.({ data: String(data) })),
    () => {},
  );
  return handle;
}

function serveAsCommand() {
  const engine = startUnderNode(
    (line) => process.stdout.write(`${line}\n`),
    (hasFailed) => process.stdout.write("", () => process.exit(Number(hasFailed))),
  );
  process.stdout.on("error", () => process.exit(0));
  const lines = require("node:readline").createInterface({ input: process.stdin });
  lines.on("line", (line) => engine.take(line)).on("close", () => engine.take(null));
}

if (typeof module === "undefined") serveAsWorker(() => location.pathname.replace(/\.js$/i, ".wasm"));
else if (require.main === module) serveAsCommand();
else module.exports = { createEngine };
