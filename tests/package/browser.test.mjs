import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from '@playwright/test';
import * as vite from 'vite';
import webpack from 'webpack';
import { chromiumLaunchOptions } from '../../scripts/lib/chromium.mjs';
import { browser, expectFirstCall, expectViteWorks, ISOLATION, served, unbundledApp, visit } from './pages.mjs';
import { firstResult, project, tool } from './project.mjs';

const app = await project('app');
const unbundled = await unbundledApp();
const policy = (sources) => ({ 'Content-Security-Policy': `script-src ${sources}` });

test('a plain module script and a module worker; without isolation, on one thread', async (t) => {
  await expectFirstCall(`${await served(t, unbundled)}/`, { ask: 2, get: 1 });
});

test('under a strict content security policy, with and without threads', async (t) => {
  const origin = await served(t, unbundled, { ...ISOLATION, ...policy("'self' 'wasm-unsafe-eval'") });
  for (const ask of [1, 2]) await expectFirstCall(`${origin}/`, { ask });
});

test('a policy that forbids WebAssembly is named', async (t) => {
  const { shown } = await visit(await served(t, unbundled, policy("'self'")));
  assert.match(shown.page, /^KernletError: init: .*add 'wasm-unsafe-eval'/s);
});

test('a policy that forbids the download is named', async (t) => {
  const { shown } = await visit(await served(t, unbundled, policy("'self' 'wasm-unsafe-eval'; connect-src 'none'")));
  assert.match(shown.page, /^KernletError: init: could not load .*connect-src/s);
});

test('from another origin, as from a CDN, with threads', async (t) => {
  const cdn = await served(t, app, { 'Access-Control-Allow-Origin': '*' });
  await expectFirstCall(`${await served(t, await unbundledApp(cdn), ISOLATION)}/`, { ask: 2 });
});

test('a wrong wasmUrl and an HTML page in its place say what to do, and init can be tried again', async (t) => {
  const origin = await served(t, app);
  const page = await browser.newPage();
  await page.goto(`${origin}/package.json`);
  const [missing, html, chosen, isImageData] = await page.evaluate(async () => {
    const { init, tensor, toImageData } = await import('/node_modules/kernlet/dist/index.js');
    return [
      await init({ wasmUrl: '/missing.wasm' }).catch(String),
      await init({ wasmUrl: '/index.html' }).catch(String),
      await init({ wasmUrl: '/node_modules/kernlet/dist/kernlet.wasm', threads: 2 }),
      toImageData(tensor([[1]])) instanceof ImageData,
    ];
  });
  assert.match(missing, /^KernletError: init: could not load "\/missing.wasm" \(status 404\); serve .*wasmUrl/);
  assert.match(html, /^KernletError: init: "\/index.html" is an HTML page, not WebAssembly; serve .*wasmUrl/);
  assert.equal(chosen.threads, 1);
  assert.match(chosen.reason, /Cross-Origin-Opener-Policy/);
  assert.ok(isImageData);
});

// As much of Electron's `process` as code that looks for Node can see. The page's modules are still Chromium's.
const withProcess = (type) => `globalThis.process = {
  [Symbol.toStringTag]: 'process',
  type: '${type}',
  versions: { node: '22.0.0', electron: '35.0.0' },
  getBuiltinModule: (name) => ({ 'node:worker_threads': { parentPort: null }, 'node:fs/promises': globalThis.files })[name],
};\n`;

const electronLike = await unbundledApp();
for (const [file, type] of Object.entries({
  'main.js': 'renderer',
  'worker.js': 'worker',
  'node_modules/kernlet/dist/kernlet-threads.js': 'worker',
})) {
  const full = path.join(electronLike, file);
  writeFileSync(full, withProcess(type) + readFileSync(full, 'utf8'));
}

test("a page and a worker that have Node's process, with threads if they are isolated", async (t) => {
  await expectFirstCall(`${await served(t, electronLike)}/`, { ask: 2, get: 1 });
  const origin = await served(t, electronLike, ISOLATION);
  for (const ask of [1, 2]) await expectFirstCall(`${origin}/`, { ask });
});

test('such a page has threads without isolation if the application allows shared memory', async (t) => {
  const options = chromiumLaunchOptions();
  const allowing = await chromium.launch({
    ...options,
    args: [...options.args, '--enable-features=SharedArrayBuffer'],
  });
  t.after(() => allowing.close());
  const page = await allowing.newPage();
  await page.goto(`${await served(t, electronLike)}/?threads=2`);
  const shown = await page.locator('output:not(:empty)').textContent({ timeout: 120_000 });
  assert.deepEqual(JSON.parse(shown), { page: firstResult(2), worker: firstResult(2) });
});

test('such a page reads a file: address through Node', async (t) => {
  const page = await browser.newPage();
  await page.exposeFunction('bytesOf', (url) => readFileSync(new URL(url)).toString('base64'));
  await page.goto(`${await served(t, electronLike)}/package.json`);
  await page.evaluate(withProcess('renderer'));
  const wasmUrl = pathToFileURL(path.join(electronLike, 'node_modules/kernlet/dist/kernlet.wasm')).href;
  const chosen = await page.evaluate(
    async (options) => {
      const decode = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
      globalThis.files = { readFile: (url) => globalThis.bytesOf(url.href).then(decode) };
      return (await import('/node_modules/kernlet/dist/index.js')).init(options);
    },
    { wasmUrl },
  );
  assert.deepEqual(chosen, { threads: 1 });
});

test('Vite, in dev and build', (t) => expectViteWorks(t, app, vite, tool('vite')));

test('webpack 5', async (t) => {
  const built = path.join(app, 'webpack');
  const stats = await promisify(webpack)({
    mode: 'production',
    context: app,
    entry: './main.js',
    output: { path: built },
  });
  // Its advice on the size of assets does not know that the binary with threads is seldom fetched.
  const complaints = [...stats.compilation.errors, ...stats.compilation.warnings].filter(
    ({ name }) => !/SizeLimit|NoAsyncChunks/.test(name),
  );
  assert.deepEqual(complaints, []);
  // webpack's default output is a classic script.
  const page = readFileSync(path.join(app, 'index.html'), 'utf8').replace('type="module"', 'defer');
  writeFileSync(path.join(built, 'index.html'), page);
  const origin = await served(t, built, ISOLATION);
  for (const ask of [1, 2]) await expectFirstCall(`${origin}/`, { ask });
});
