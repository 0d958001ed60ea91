// Builds the npm package into dist/. Only what changed is redone.
//   --no-threads  leaves out the binary with threads, which halves the time while developing
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { minify } from 'terser';
import { optionTypes } from './lib/option-types.mjs';
import { main, root, run } from './lib/process.mjs';
import { buildPreset } from './lib/toolchain.mjs';

const source = path.join(root, 'wasm/src');
const dist = path.join(root, 'dist');
const scratch = path.join(root, 'build/package');

/**
 * @param {string} preset
 * @param {string} extension
 */
const built = (preset, extension) => path.join(root, 'build', preset, `wasm/kernlet.${extension}`);

/**
 * Gives wasm/src the code that Emscripten generated, less its own addresses, which bundlers would try to follow.
 * @param {string} preset
 * @returns {esbuild.Plugin}
 */
const emscriptenCode = (preset) => ({
  name: 'emscripten',
  setup(build) {
    build.onResolve({ filter: /^emscripten:/ }, () => ({ path: 'kernlet', namespace: 'emscripten' }));
    build.onLoad({ filter: /./, namespace: 'emscripten' }, () => ({
      contents: readFileSync(built(preset, 'mjs'), 'utf8').replaceAll('import.meta.url', '"file:///"'),
    }));
  },
});

/** @type {esbuild.Plugin} */
const builtIndex = {
  name: 'index',
  setup(build) {
    build.onResolve({ filter: /^\.\.\/index\.js$/ }, () => ({ path: './index.js', external: true }));
  },
};

/**
 * @param {string} preset
 * @param {esbuild.BuildOptions} options
 */
async function bundle(preset, options) {
  const { outputFiles } = await esbuild.build({
    bundle: true,
    format: 'esm',
    target: 'es2022',
    minify: true,
    // The package's "sideEffects": false is about dist/, not about these sources.
    ignoreAnnotations: true,
    outdir: dist,
    plugins: [emscriptenCode(preset)],
    ...options,
    write: false,
  });
  for (const file of outputFiles) {
    // Terser's output gzips 7% smaller than esbuild's. Node prints the line of an uncaught error before its message.
    const { code = '' } = await minify(file.text, { module: true, ecma: 2020, format: { max_line_len: 400 } });
    // Minifying drops the comments that tell bundlers to leave an import for run time.
    const text = code.replace(/\bimport\(/g, 'import(/* webpackIgnore: true */ /* @vite-ignore */ ');
    writeFileSync(file.path, text);
  }
}

/**
 * @typedef {object} SchemaReader
 * @property {(options: object) => Promise<unknown>} init
 * @property {() => Parameters<typeof optionTypes>[0]} optionsClasses
 */

/** Asks the binary that was just built for its options. */
async function generateOptionTypes() {
  const contents = "export { init } from './init.js'; export { optionsClasses } from './schema.js';";
  await bundle('wasm', { stdin: { contents, resolveDir: source }, outdir: scratch });
  /** @type {unknown} */
  const loaded = await import(pathToFileURL(path.join(scratch, 'stdin.js')).href);
  const { init, optionsClasses } = /** @type {SchemaReader} */ (loaded);
  await init({ wasmUrl: built('wasm', 'wasm') });
  mkdirSync(path.join(source, 'generated'), { recursive: true });
  writeFileSync(path.join(source, 'generated/options.ts'), optionTypes(optionsClasses()));
}

/** Emits declarations without checking the types, which the linter does. */
async function writeDeclarations() {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly'];
  await run(process.execPath, [tsc, '-p', 'wasm', ...flags, '--outDir', path.join(dist, 'types')]);
}

await main(async () => {
  const threads = !parseArgs({ options: { 'no-threads': { type: 'boolean' } } }).values['no-threads'];
  await buildPreset('wasm', { targets: ['kernlet_wasm'] });
  if (threads) await buildPreset('wasm-threads', { targets: ['kernlet_wasm'] });

  rmSync(dist, { recursive: true, force: true });
  for (const folder of [dist, scratch]) mkdirSync(folder, { recursive: true });
  await generateOptionTypes();

  await bundle('wasm', { entryPoints: [path.join(source, 'index.ts')] });
  // Each file of wasm/src/subpaths is an export of its own, which imports the index.
  const subpaths = path.join(source, 'subpaths');
  const entryPoints = readdirSync(subpaths).map((file) => path.join(subpaths, file));
  await bundle('wasm', { entryPoints, plugins: [builtIndex] });
  copyFileSync(built('wasm', 'wasm'), path.join(dist, 'kernlet.wasm'));
  if (threads) {
    await bundle('wasm-threads', { entryPoints: { 'kernlet-threads': path.join(source, 'threads-entry.ts') } });
    copyFileSync(built('wasm-threads', 'wasm'), path.join(dist, 'kernlet-threads.wasm'));
  }
  await writeDeclarations();
});
