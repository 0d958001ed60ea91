import path from 'node:path';
import js from '@eslint/js';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

export default defineConfig(
  includeIgnoreFile(path.join(import.meta.dirname, '.gitignore')),
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: {
      globals: { ...globals.node, ...globals.browser },
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
  {
    // Event handlers and timed calls are mostly one call.
    files: ['web/**', 'bench/**'],
    rules: { '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }] },
  },
  {
    // Run by Emscripten's linker.
    files: ['wasm/bindings/*.js'],
    extends: [tseslint.configs.disableTypeChecked],
    languageOptions: { globals: { addToLibrary: 'readonly' } },
  },
  // Their types are there only once a benchmark has installed them.
  { files: ['bench/peers/**'], extends: [tseslint.configs.disableTypeChecked] },
  { files: ['tests/**'], extends: [tseslint.configs.disableTypeChecked] },
);
