// Files that come and go: PGN to open, and PGN and reports to save.

import { element } from "../replay/dom.js";

/** @import { ReviewedGame } from "../replay/types" */

const MOST_BYTES = 20e6;
/** In the order of their imports, as the binary's report has them too. */
const REPORT_SCRIPTS = ["dom", "tree", "board", "figures", "moves", "viewer", "report"];

/** A letter for each byte, so that the engine can tell the encoding. @param {File} file */
export async function bytesOf(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} has over ${MOST_BYTES / 1e6} MB; tabiya review takes a file of any size`);
  return Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
}

/** @param {string} title @param {string} extension @param {string} text */
export function download(title, extension, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(element("a", ""), { href, download: `${title.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name */
async function source(name) {
  const response = await fetch(`replay/${name}`);
  if (!response.ok) throw new Error(`${name} did not load (${response.status})`);
  return response.text();
}

/** One page that needs nothing else. @param {string} title @param {ReviewedGame} game */
export async function report(title, game) {
  const [style, ...scripts] = await Promise.all(["replay.css", ...REPORT_SCRIPTS.map((name) => `${name}.js`)].map(source));
  const page = document.implementation.createHTMLDocument(title);
  const make = (/** @type {string} */ tag, /** @type {Record<string, string>} */ attributes, /** @type {(Node | string)[]} */ ...children) => {
    const made = page.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  page.head.prepend(make("meta", { charset: "utf-8" }), make("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
  const data = make("script", { type: "application/json" }, JSON.stringify(game).replaceAll("<", "\\u003c"));
  page.body.append(make("details", { class: "game", id: "game-1" }, make("summary", {}, make("h2", {}, title)), data));
  const code = scripts.join("").replace(/^import .*\n/gm, "");
  return `<!doctype html><html lang="en">${page.head.outerHTML}<style>${style}</style>${page.body.innerHTML}<script type="module">${code}</script></html>\n`;
}
