import js from "@eslint/js";
import globals from "globals";

const JOINED = { loadBindings: "readonly", Engine: "readonly", serveAsWorker: "readonly", WASM_BYTES: "readonly", BUILD: "readonly", FILES: "readonly", FILES_ON_DEMAND: "readonly" };

export default [
  { ignores: ["wasm/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }], "no-var": "error" } },
  { files: ["page/*.js", "replay/*.js"], languageOptions: { globals: globals.browser } },
  {
    // The build joins these, so they share their top-level names.
    files: ["worker/**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.serviceworker, ...globals.worker, ...globals.node, ...JOINED } },
    rules: { "no-unused-vars": ["error", { vars: "local" }], "no-redeclare": ["error", { builtinGlobals: false }] },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
