// The engine in a Web Worker. Its own messages are only ever lines of UCI.

/** @param {string} url @param {(progress: import("./tabiya").Progress) => void} tell */
async function download(url, tell) {
  const began = performance.now();
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} did not load (${response.status})`);
  let loaded = 0;
  const report = (/** @type {number} */ total) => {
    const speed = loaded / Math.max((performance.now() - began) / 1000, 0.001);
    const eta = (total - loaded) / Math.max(speed, 1);
    const [speedText, etaText] = [`${(speed / 1e6).toFixed(1)} MB/s`, `${Math.ceil(eta)} sec`];
    tell({ percent: loaded / total, loaded, total, speedBytesPerSec: speed, speedText, eta, etaText });
  };
  const counter = new TransformStream({
    transform(chunk, output) {
      // A server that compresses gives no length of what arrives, so the build tells it.
      if ((loaded += chunk.length) < WASM_BYTES) report(WASM_BYTES);
      output.enqueue(chunk);
    },
    flush: () => report(loaded),
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/** @param {() => string} ownModule where the module is, unless the hash of the worker's URL says */
function serveAsWorker(ownModule) {
  // Unlike a timer, a message to oneself is never held back.
  const { port1, port2 } = new MessageChannel();
  /** @type {{ taskPort?: MessagePort, progressPort?: MessagePort }} */
  const ports = {};
  /** @type {import("./tabiya").Progress | undefined} */
  let progress;
  const engine = new Engine({
    post: (line) => postMessage(line),
    reply: (data) => ports.taskPort?.postMessage(data),
    soon(task) {
      port1.onmessage = task;
      port2.postMessage(null);
    },
    exit: () => close(),
  });
  onmessage = ({ data }) => {
    // Stockfish's clients ask so before they send a port.
    if (data === "setoption name CanOutputEngineDownloadProgress") postMessage("info WillOutputEngineDownloadProgress");
    else if (typeof data === "string") engine.take(data);
    if (data?.progressPort instanceof MessagePort) {
      ports.progressPort = data.progressPort;
      if (progress) data.progressPort.postMessage(progress);
    }
    if (data?.taskPort instanceof MessagePort) (ports.taskPort = data.taskPort).onmessage = (/** @type {MessageEvent} */ task) => engine.take(task.data ?? {});
  };
  engine.start(() => {
    const named = decodeURIComponent(location.hash.slice(1).split(",")[0]) || ownModule();
    // A blob has no folder for a path to start from.
    const url = new URL(named, location.protocol === "blob:" ? location.origin : location.href);
    return download(url.href, (news) => {
      progress = news;
      ports.progressPort?.postMessage(news);
    });
  });
}
