import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["wasm/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }], "no-var": "error" } },
  { files: ["page/*.js", "replay/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["worker/**/*.js"], languageOptions: { sourceType: "commonjs", globals: { ...globals.worker, ...globals.node, loadBindings: "readonly" } } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
