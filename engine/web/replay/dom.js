// Making elements. The HTML report holds the files of this folder inline, in one scope.

/**
 * An element with children. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
export function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => void} action @param {string} [label] for a text that is a symbol */
export function button(text, action, label) {
  const made = element("button", "", text);
  made.type = "button";
  made.onclick = action;
  if (label) made.ariaLabel = made.title = label;
  return made;
}
