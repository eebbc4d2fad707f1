import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// Run from the repository's root, so that it covers the browser tests too.
export default defineConfig(
  { ignores: ["static/dist"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["static/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": "error",
    },
  },
  {
    // All requests go through src/net, whose functions take only what docs/openapi.json describes.
    files: ["static/src/**/*.{ts,tsx}"],
    ignores: ["static/src/net/{api,link,routes}.ts"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-globals": [
        "error",
        { globals: ["fetch", "XMLHttpRequest", "WebSocket", "EventSource"], checkGlobalObject: true },
      ],
      "no-restricted-properties": ["error", { property: "sendBeacon" }],
      "no-restricted-imports": ["error", "openapi-fetch"],
      "no-restricted-syntax": [
        "error",
        {
          selector: String.raw`Literal[value=/^\u002Fapi\b/], TemplateElement[value.raw=/^\u002Fapi\b/]`,
          message: "Use api, useResource or address, which check the route.",
        },
      ],
    },
  },
);
