// Which build the page runs: the small one, until the reader asks for the full one.

const KEY = `tabiya full engine ${new URL(".", location.href).pathname}`;
const box = /** @type {HTMLInputElement} */ (document.getElementById("full"));

/** Without a store, the choice lasts until a reload. @param {() => unknown} action */
function ifStored(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export function workerScript() {
  return box.checked ? "tabiya.js" : "tabiya-small.js";
}

/** @param {() => void} onChange */
export function offerBuilds(onChange) {
  box.checked = ifStored(() => localStorage.getItem(KEY)) === "true";
  box.disabled = false;
  box.onchange = () => {
    ifStored(() => localStorage.setItem(KEY, String(box.checked)));
    onChange();
  };
}
