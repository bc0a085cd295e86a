/** An engine that is spoken to as a Web Worker is. In a browser, use `new Worker("tabiya.js")` instead. */
export interface Tabiya {
  /** Sends a line of UCI. Lines that come before the engine is ready wait for it. */
  postMessage(line: string): void;
  /** Hears each line of output. */
  onmessage: ((message: { data: string }) => void) | null;
  /** Stops any search, and ends the engine. */
  terminate(): void;
}

/** Starts an engine under Node. It searches on the calling thread, and lets other events in every 15 ms. */
export function createEngine(): Tabiya;

/** What a worker's `progressPort` gets while the module is downloaded. */
export interface Progress {
  /** From 0 to 1, which only the last has. */
  percent: number;
  loaded: number;
  total: number;
  speedBytesPerSec: number;
  speedText: string;
  /** In seconds. */
  eta: number;
  etaText: string;
}
