import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "ui/dist", "src-tauri/gen"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ["ui/src/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "JSXText[value=/[A-Za-z]/]", message: "Text belongs in the message catalogue." },
        {
          selector: "JSXAttribute[name.name=/^(title|placeholder|aria-label|label|alt)$/] > Literal[value=/[A-Za-z]/]",
          message: "Text belongs in the message catalogue.",
        },
        {
          selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|bindPopup|bindTooltip)$/]",
          message: "This takes HTML, and text from files must stay text. See map/labels.ts.",
        },
        { selector: "JSXIdentifier[name='dangerouslySetInnerHTML']", message: "Text from files must stay text." },
      ],
    },
  },
);
