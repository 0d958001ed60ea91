// Builds the npm package into dist/. Only what changed is redone.
//   --no-threads     leaves out the binaries with threads, which halves the time
//   --families=a,b   leaves out the functions of every other family; docs/functions.md names them
//   --out=folder     builds into another folder
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { minify } from 'terser';
import { generate } from './generate/index.mjs';
import { writeOnnxTable } from './generate/onnx.mjs';
import { main, root, run, ScriptError } from './lib/process.mjs';
import { buildPreset } from './lib/toolchain.mjs';

const { values } = parseArgs({
  options: { 'no-threads': { type: 'boolean' }, families: { type: 'string' }, out: { type: 'string' } },
});
const source = path.join(root, 'wasm/src');
const dist = path.resolve(values.out ?? path.join(root, 'dist'));
const scratch = path.join(root, 'build/package');

/**
 * Gives wasm/src the code that Emscripten generated, less its own addresses, which bundlers would try to follow.
 * @param {string} binary Its path, with no extension.
 * @returns {esbuild.Plugin}
 */
const emscriptenCode = (binary) => ({
  name: 'emscripten',
  setup(build) {
    build.onResolve({ filter: /^emscripten:/ }, () => ({ path: 'kernlet', namespace: 'emscripten' }));
    build.onLoad({ filter: /./, namespace: 'emscripten' }, () => ({
      contents: readFileSync(`${binary}.mjs`, 'utf8').replaceAll('import.meta.url', '"file:///"'),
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

/** @param {esbuild.BuildOptions} options */
async function bundle(options) {
  const { outputFiles } = await esbuild.build({
    bundle: true,
    format: 'esm',
    target: 'es2022',
    minify: true,
    // The package's "sideEffects": false is about dist/, not about these sources.
    ignoreAnnotations: true,
    outdir: dist,
    ...options,
    write: false,
  });
  for (const file of outputFiles) {
    // Terser's output gzips 7% smaller than esbuild's. Node prints the line of an uncaught error before its message.
    const { code = '' } = await minify(file.text, {
      module: true,
      ecma: 2020,
      compress: { passes: 2 },
      format: { max_line_len: 400 },
    });
    // Minifying drops the comments that tell bundlers to leave an import for run time.
    const text = code.replace(/\bimport\(/g, 'import(/* webpackIgnore: true */ /* @vite-ignore */ ');
    writeFileSync(file.path, text);
  }
}

/**
 * @typedef {object} CatalogReader
 * @property {(options: object) => Promise<unknown>} init
 * @property {() => Parameters<typeof generate>[0]} listOperators
 * @property {(name: 'listOnnxOperators', args: object) => string[]} call
 */

/** Asks a binary with every family for its operators, and for those of ONNX that it reads. */
async function readCatalog() {
  const binary = path.join(root, 'build/wasm/wasm/kernlet_catalog');
  const contents = `export { init } from './load/init.js'; export { listOperators } from './options/schema.js';
    export { call } from './call/call.js';`;
  await bundle({ stdin: { contents, resolveDir: source }, outdir: scratch, plugins: [emscriptenCode(binary)] });
  /** @type {unknown} */
  const loaded = await import(pathToFileURL(path.join(scratch, 'stdin.js')).href);
  const { init, listOperators, call } = /** @type {CatalogReader} */ (loaded);
  await init({ wasmUrl: `${binary}.wasm` });
  return { operators: listOperators(), onnxOperators: call('listOnnxOperators', {}) };
}

/**
 * Copies a preset's two binaries into the package, and bundles the script that starts either.
 * @param {string} preset
 * @param {string} name
 * @param {Record<string, string>} entryPoints
 */
async function addBinaries(preset, name, entryPoints) {
  const binary = path.join(root, 'build', preset, 'wasm/kernlet_wasm');
  const relaxed = `${binary}_relaxed`;
  const script = readFileSync(`${binary}.mjs`, 'utf8');
  if (readFileSync(`${relaxed}.mjs`, 'utf8').replaceAll('_wasm_relaxed', '_wasm') !== script) {
    throw new ScriptError(`${binary}.mjs differs from the relaxed build's, so one script cannot start both.`);
  }
  copyFileSync(`${binary}.wasm`, path.join(dist, `${name}.wasm`));
  copyFileSync(`${relaxed}.wasm`, path.join(dist, `${name}-relaxed.wasm`));
  await bundle({ entryPoints, plugins: [emscriptenCode(binary)] });
}

/** Emits declarations without checking the types, which the linter does. */
async function writeDeclarations() {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly'];
  await run(process.execPath, [tsc, '-p', 'wasm', ...flags, '--outDir', path.join(dist, 'types')]);
}

await main(async () => {
  const threads = !values['no-threads'];
  const configure = [`-DKERNLET_FAMILIES=${(values.families ?? '').replaceAll(',', ';')}`];
  const targets = ['kernlet_wasm', 'kernlet_wasm_relaxed'];
  await buildPreset('wasm', { targets: [...targets, 'kernlet_catalog'], configure });
  if (threads) await buildPreset('wasm-threads', { targets, configure });

  // Another folder may hold the user's own files.
  if (!values.out) rmSync(dist, { recursive: true, force: true });
  for (const folder of [dist, scratch]) mkdirSync(folder, { recursive: true });
  const { operators, onnxOperators } = await readCatalog();
  generate(operators);
  writeOnnxTable(onnxOperators);

  await addBinaries('wasm', 'kernlet', { index: path.join(source, 'index.ts') });
  if (threads)
    await addBinaries('wasm-threads', 'kernlet-threads', { 'kernlet-threads': path.join(source, 'threads-entry.ts') });
  // Each file of wasm/src/subpaths is an export of its own, which imports the index.
  const subpaths = path.join(source, 'subpaths');
  await bundle({ entryPoints: readdirSync(subpaths).map((file) => path.join(subpaths, file)), plugins: [builtIndex] });
  await writeDeclarations();
});
