// Says what the browser lacks, before any code that needs it is read.

const NEEDS = { WebAssembly: "WebAssembly", Worker: "Web Workers", BroadcastChannel: "broadcast channels" };
const lacking = Object.entries(NEEDS).filter(([name]) => !(name in window));

/** @param {string} cause */
function refuse(cause) {
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: `Tabiya cannot run: ${cause}.` });
  document.getElementById("error")?.append(notice);
}

if (lacking.length > 0) refuse(`this browser lacks ${lacking.map(([, name]) => name).join(" and ")}`);
else if (location.protocol === "file:") refuse("a browser starts no worker from a file, so serve this folder, as with python3 -m http.server");
else import("./page.js").catch((error) => refuse(`the page did not load (${error.message})`));
