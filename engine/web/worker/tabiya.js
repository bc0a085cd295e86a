#!/usr/bin/env node
// Tabiya as a UCI engine in a Web Worker, as a module for Node, and as a command. It needs `tabiya.wasm` beside it.
"use strict";

/** How long the engine works before it lets messages in. */
const SLICE_MILLISECONDS = 15;
/** Holds the calls of a suspended search, to its deepest ply. */
const SUSPENSION_BYTES = 1 << 20;
/** Asyncify's states. */
const [UNWINDING, REWINDING] = [1, 2];

/** @typedef {Record<string, (argument?: number) => number> & { memory: WebAssembly.Memory }} Exports */

/** One instance of the module. A search is suspended and resumed through Binaryen's Asyncify, so no thread is needed. */
class Engine {
  /** @type {Exports | undefined} */
  #wasm;
  /** What came before the module was ready. @type {unknown[]} */
  #early = [];
  #suspension = 0;
  #resumedAt = 0;
  #isRunning = false;
  #isClosed = false;

  /** @param {{ post(data: unknown): void, soon(task: () => void): void, exit(hasFailed: boolean): void }} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {() => Promise<BufferSource>} load */
  async start(load) {
    const text = (/** @type {number} */ at, /** @type {number} */ length) => new TextDecoder().decode(this.#bytes(at, length));
    /** @type {Record<string, (at: number, length: number) => unknown>} */
    const tabiya = {
      milliseconds: () => performance.now(),
      pause: () => this.#pause(),
      print_line: (at, length) => this.host.post(text(at, length)),
      print_json: (at, length) => this.host.post(JSON.parse(text(at, length))),
    };
    try {
      const { instance } = await WebAssembly.instantiate(await load(), { tabiya });
      const wasm = /** @type {Exports} */ (instance.exports);
      if (!wasm.start(Math.random() * 2 ** 32)) throw new Error("there is too little memory");
      [this.#wasm, this.#suspension] = [wasm, wasm.lend(SUSPENSION_BYTES) >>> 0];
    } catch (error) {
      const isOld = typeof WebAssembly === "undefined" || error instanceof WebAssembly.CompileError;
      return this.#fail(isOld ? "it needs WebAssembly with SIMD, and a whole tabiya.wasm" : error);
    }
    for (const message of this.#early.splice(0)) this.take(message);
  }

  /** @param {unknown} message lines of UCI, a task of the page's, or null for the end of the input */
  take(message) {
    const wasm = this.#wasm;
    if (this.#isClosed) return;
    if (!wasm) return void this.#early.push(message);
    if (message === null) {
      wasm.close();
      this.#isClosed = true;
    } else if (typeof message === "string") {
      this.#isClosed = !message.split("\n").every((line) => this.#hand(wasm, line).send());
    } else {
      this.#hand(wasm, JSON.stringify(message) ?? "").ask();
    }
    if (!this.#isRunning) this.host.soon(() => this.#run(wasm));
    this.#isRunning = true;
  }

  /** Addresses above 2 GB arrive as negative numbers. @param {number} at @param {number} length */
  #bytes(at, length) {
    return new Uint8Array(this.#wasm?.memory.buffer ?? new ArrayBuffer(0), at >>> 0, length);
  }

  /** @param {Exports} wasm @param {string} text */
  #hand(wasm, text) {
    const bytes = new TextEncoder().encode(text);
    this.#bytes(wasm.make_room(bytes.length), bytes.length).set(bytes);
    return wasm;
  }

  /** @param {Exports} wasm */
  #run(wasm) {
    this.#resumedAt = performance.now();
    try {
      wasm.run();
    } catch (error) {
      return this.#fail(error);
    }
    if (wasm.asyncify_get_state() === UNWINDING) {
      wasm.asyncify_stop_unwind();
      return this.host.soon(() => {
        wasm.asyncify_start_rewind(this.#suspension);
        this.#run(wasm);
      });
    }
    this.#isRunning = false;
    if (this.#isClosed) this.host.exit(false);
  }

  #pause() {
    const wasm = this.#wasm;
    if (wasm?.asyncify_get_state() === REWINDING) {
      wasm.asyncify_stop_rewind();
    } else if (wasm && performance.now() - this.#resumedAt > SLICE_MILLISECONDS) {
      const at = this.#suspension;
      new Uint32Array(wasm.memory.buffer, at, 2).set([at + 8, at + SUSPENSION_BYTES]);
      wasm.asyncify_start_unwind(at);
    }
  }

  /** @param {unknown} cause */
  #fail(cause) {
    this.#isClosed = true;
    this.host.post(`info string ERROR Tabiya cannot run: ${cause instanceof Error ? cause.message : cause}`);
    this.host.exit(true);
  }
}

/** @param {(loaded: number, total: number) => void} progress `total` is 0 if it is unknown */
async function download(progress) {
  const response = await fetch("tabiya.wasm");
  if (!response.ok || !response.body) throw new Error(`tabiya.wasm did not load (${response.status})`);
  const total = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      progress((loaded += chunk.length), total);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

function serveAsWorker() {
  // Unlike a timer, a message to oneself is never held back.
  const { port1, port2 } = new MessageChannel();
  const engine = new Engine({
    post: (data) => postMessage(data),
    soon(task) {
      port1.onmessage = task;
      port2.postMessage(null);
    },
    exit: () => close(),
  });
  // A client that speaks only UCI gets only lines.
  let isPage = false;
  onmessage = ({ data }) => {
    isPage ||= typeof data === "object";
    engine.take(data ?? "");
  };
  engine.start(() => download((loaded, total) => isPage && postMessage({ loaded, total })));
}

/** @param {(data: unknown) => void} post @param {(hasFailed: boolean) => void} exit */
function startUnderNode(post, exit) {
  const engine = new Engine({ post, soon: setImmediate, exit });
  engine.start(() => require("node:fs/promises").readFile(require("node:path").join(__dirname, "tabiya.wasm")));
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

if (typeof module === "undefined") serveAsWorker();
else if (require.main === module) serveAsCommand();
else module.exports = { createEngine };
