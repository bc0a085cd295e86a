// The engine, whatever its host. The build puts `loadBindings` before this, with what wasm-bindgen has written.

/** How long the engine works before it lets messages in. */
const SLICE_MILLISECONDS = 15;
/** Asyncify's states. */
const UNWINDING = 1;
const REWINDING = 2;

/** The build appends the network to the module, compressed, since many hosts compress no module. @param {WebAssembly.Module} module */
async function unpackNetwork(module) {
  const packed = new Blob(WebAssembly.Module.customSections(module, "network"));
  return new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** One instance of the module. A search is suspended and resumed through Binaryen's Asyncify, so no thread is needed. */
class Engine {
  /** @type {{ wasm: Asyncified, mailbox: Mailbox, runner: Runner, suspension: number } | undefined} */
  #module;
  /** What came before the module was ready. @type {unknown[]} */
  #early = [];
  #resumedAt = 0;
  #isRunning = false;
  #isClosed = false;

  /** @param {{ post(line: string): void, reply?(data: unknown): void, soon(task: () => void): void, exit(hasFailed: boolean): void }} host */
  constructor(host) {
    this.host = host;
  }

  /** @param {() => Promise<BufferSource>} load */
  async start(load) {
    try {
      const compiled = await WebAssembly.compile(await load());
      // The module asks once, and the file need not outlive that.
      const networks = [await unpackNetwork(compiled)];
      const bindings = loadBindings({
        networkFile: () => networks.pop(),
        pause: () => this.#pause(),
        printLine: (line) => this.host.post(line),
        printJson: (json) => this.host.reply?.(JSON.parse(json)),
      });
      const wasm = await bindings({ module_or_path: compiled });
      const mailbox = new bindings.Mailbox();
      const runner = mailbox.connect(Math.random() * 2 ** 32);
      this.#module = { wasm, mailbox, runner, suspension: bindings.suspensionArea() };
    } catch (error) {
      const isOld = typeof WebAssembly === "undefined" || error instanceof WebAssembly.CompileError;
      return this.#fail(isOld ? "it needs WebAssembly with SIMD, and a whole .wasm file" : error);
    }
    for (const message of this.#early.splice(0)) this.take(message);
  }

  /** @param {unknown} message lines of UCI, a task of the page's, or null for the end of the input */
  take(message) {
    if (this.#isClosed) return;
    if (!this.#module) return void this.#early.push(message);
    const { mailbox } = this.#module;
    if (message === null) {
      mailbox.close();
      this.#isClosed = true;
    } else if (typeof message === "string") {
      this.#isClosed = !message.split("\n").every((line) => mailbox.send(line));
    } else {
      mailbox.ask(JSON.stringify(message) ?? "");
    }
    if (!this.#isRunning) this.host.soon(() => this.#run());
    this.#isRunning = true;
  }

  #run() {
    if (!this.#module) return;
    const { wasm, runner, suspension } = this.#module;
    this.#resumedAt = performance.now();
    try {
      runner.run();
    } catch (error) {
      return this.#fail(error);
    }
    if (wasm.asyncify_get_state() === UNWINDING) {
      wasm.asyncify_stop_unwind();
      return this.host.soon(() => {
        wasm.asyncify_start_rewind(suspension);
        this.#run();
      });
    }
    this.#isRunning = false;
    if (this.#isClosed) this.host.exit(false);
  }

  #pause() {
    if (!this.#module) return;
    const { wasm, suspension } = this.#module;
    if (wasm.asyncify_get_state() === REWINDING) {
      wasm.asyncify_stop_rewind();
    } else if (performance.now() - this.#resumedAt > SLICE_MILLISECONDS) {
      wasm.asyncify_start_unwind(suspension);
    }
  }

  /** @param {unknown} cause */
  #fail(cause) {
    this.#isClosed = true;
    this.host.post(`info string ERROR Tabiya cannot run: ${cause instanceof Error ? cause.message : cause}`);
    this.host.exit(true);
  }
}
