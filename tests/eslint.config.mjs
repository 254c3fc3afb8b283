import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { files: ["lib/**"], languageOptions: { globals: globals.browser } },
    // Browser tests hold functions that run inside the page.
    {
        files: ["tests/**", "bench/**"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];
