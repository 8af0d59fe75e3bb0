import js from "@eslint/js";
import globals from "globals";

const WITHOUT_A_DOCUMENT = ["assets/js/scheduler.js", "assets/js/query.js"];
// Left out so that a missing import of the same name is an error.
const { screen, ...browser } = globals.browser;

export default [
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }], eqeqeq: ["error", "smart"] } },
  { files: ["assets/js/*.js"], ignores: WITHOUT_A_DOCUMENT, languageOptions: { globals: { ...browser, Plotly: "readonly" } } },
  { files: WITHOUT_A_DOCUMENT, languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["tests/js/*.js"], languageOptions: { globals: globals.node } },
];
