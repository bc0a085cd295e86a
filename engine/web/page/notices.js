// What the page has to tell. A notice stays until its cause is gone or it is dismissed, and never moves the board.

import { button, element } from "../replay/dom.js";

/** One for each source, so that news of one does not hide another's. @type {Map<string, HTMLElement>} */
const shown = new Map();

/** @param {string} source */
export function withdraw(source) {
  shown.get(source)?.remove();
  shown.delete(source);
}

/** @param {string} source @param {unknown} cause an error or a message @param {HTMLElement[]} offers */
export function tell(source, cause, ...offers) {
  const words = cause instanceof Error ? `${cause.message[0]?.toUpperCase() ?? cause.name}${cause.message.slice(1)}.` : String(cause);
  const notice = element("div", "notice buttons", element("p", "", words), ...(offers.length > 0 ? offers : [button("✕", () => withdraw(source), "Dismiss")]));
  withdraw(source);
  shown.set(source, notice);
  document.getElementById("error")?.append(notice);
}
