// A review's figures: the table of the players, and the graph.

import { drawing, element } from "./dom.js";

/** @import { Place, Player } from "./types" */

/** @param {Player[]} players */
export function scoreTable(players) {
  const headings = ["Player", "Accuracy"].map((text) => element("th", "", text));
  for (const { symbol, name } of players[0].marks) headings.push(Object.assign(element("th", "", symbol), { title: name }));
  const rows = players.map(({ name, accuracy, marks }) => {
    const cells = [accuracy === null ? "–" : `${accuracy.toFixed(1)}%`, ...marks.map(({ count }) => String(count))];
    return element("tr", "", element("th", "", name), ...cells.map((text) => element("td", "", text)));
  });
  return element("table", "", element("thead", "", element("tr", "", ...headings)), element("tbody", "", ...rows));
}

/**
 * White's chances, placed in percentages so that the dots keep their shape.
 * @param {Place[]} line from the start @param {number} ply @param {(place: Place) => void} go
 */
export function graph(line, ply, go) {
  const last = line.length - 1;
  const x = (/** @type {number} */ at) => (100 * at) / Math.max(last, 1);
  const y = (chances = 50) => 96 - 0.92 * chances;
  const curve = line.map(({ chances }, at) => `${x(at)},${y(chances)}`).join(" ");
  const dots = line.flatMap(({ note, chances }, at) => (note ? [drawing("circle", { class: note.kind, cx: `${x(at)}%`, cy: `${y(chances)}%`, r: 5 })] : []));
  const picture = drawing(
    "svg",
    { class: "graph", role: "img", "aria-label": "White's winning chances, move by move" },
    drawing("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, drawing("polygon", { points: `0,100 ${curve} 100,100` })),
    drawing("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
    drawing("line", { class: "cursor", x1: `${x(ply)}%`, x2: `${x(ply)}%`, y2: "100%" }),
    ...dots,
  );
  picture.addEventListener("click", ({ clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    go(line[Math.max(0, Math.min(Math.round(((clientX - left) / width) * last), last))]);
  });
  return picture;
}
