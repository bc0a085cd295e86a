// Rewrites a module that Binaryen's Asyncify has been over, in the text format: node fast-paths.js FILE
//
// Asyncify guards each step of a function that can be suspended, to skip it on the way back in. That happens once in
// thousands of calls, so each such function gets a twin for it, and itself loses the guards.

import { readFileSync, writeFileSync } from "node:fs";

const STATE = "(global.get $__asyncify_state)";
/** The test after each call. It is the only one that can find a change of state. */
const IS_UNWINDING = `(i32.eq ${STATE} (i32.const 1) )`;
const HEADER = /^\(func (\S+) (?:\((?:type|param|result|local) [^)]*\) )*/;

/** @param {string} item */
const canBeSuspended = (item) => item.includes("$__asyncify_unwind");

/** @param {string} item */
function withTwin(item) {
  const text = item.replace(/\s+/g, " ");
  const [header, name] = HEADER.exec(text) ?? [];
  if (!header || !text.includes(IS_UNWINDING)) throw new Error("Asyncify's output has changed its form");
  const twin = `${name}_rewinding`;
  const parameters = [...header.matchAll(/\(param (\S+)/g)].map(([, parameter]) => `(local.get ${parameter})`);
  const detour = `(if ${STATE} (then (return (call ${twin} ${parameters.join(" ")}))))`;
  const steps = text.slice(header.length).split(IS_UNWINDING);
  const unguarded = steps.map((step) => step.replaceAll(STATE, "(i32.const 0)")).join(IS_UNWINDING);
  return `${text.replace(name, () => twin)}\n${header}${detour} ${unguarded}`;
}

const path = process.argv[2];
const items = readFileSync(path, "utf8").split(/^ (?=\()/m);
if (!items.some(canBeSuspended)) throw new Error(`no function of ${path} can be suspended`);
writeFileSync(path, items.map((item) => (canBeSuspended(item) ? withTwin(item) : item)).join("\n"));
