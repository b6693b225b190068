import js from "@eslint/js";
import globals from "globals";

const fromLoader = { canvas: "readonly", importObject: "readonly", wasm_memory: "writable", wasm_exports: "writable" };

export default [
  js.configs.recommended,
  { files: ["site/**"], languageOptions: { globals: { ...globals.browser, ...fromLoader } } },
  // Tests also hold functions that run in the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // Users' text must never become markup.
  {
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
