import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".cache/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["apps/web/**"],
    languageOptions: { globals: { ...globals.browser, d3: "readonly" } },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["html", "innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text.",
        })),
      ],
    },
  },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
