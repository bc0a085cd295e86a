// What `wasm/src/lib.rs` imports and exports, through wasm-bindgen.

interface Mailbox {
  connect(seed: number): Runner;
  send(line: string): boolean;
  ask(json: string): void;
  close(): void;
}

interface Runner {
  run(): void;
}

/** The exports that Binaryen adds. */
interface Asyncified {
  asyncify_get_state(): number;
  asyncify_start_unwind(area: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(area: number): void;
  asyncify_stop_rewind(): void;
}

interface Imports {
  networkFile(): Uint8Array | undefined;
  pause(): void;
  printLine(line: string): void;
  printJson(json: string): void;
}

declare function loadBindings(host: Imports): {
  (source: { module_or_path: WebAssembly.Module }): Promise<Asyncified>;
  Mailbox: new () => Mailbox;
  suspensionArea(): number;
};

// What the build puts before the scripts.
declare const WASM_BYTES: number;
declare const BUILD: string;
declare const FILES: string[];
declare const FILES_ON_DEMAND: string[];
