// Opens app/ in Chromium, however it was built and served.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after } from 'node:test';
import { chromium } from '@playwright/test';
import { chromiumLaunchOptions } from '../../scripts/lib/chromium.mjs';
import { serve } from '../../scripts/lib/server.mjs';
import { firstResult, output, project } from './project.mjs';

export const browser = await chromium.launch(chromiumLaunchOptions());
after(() => browser.close());

export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Serves a folder until the test ends, and gives its origin. */
export async function served(t, folder, headers) {
  const { origin, close } = await serve({ folder, headers });
  t.after(close);
  return origin;
}

/** What the page shows, the paths that it asked for, and its errors and warnings. */
export async function visit(url) {
  const context = await browser.newContext();
  const [requests, complaints] = [[], []];
  context.on('request', (request) => requests.push(new URL(request.url()).pathname));
  context.on('weberror', (error) => complaints.push(String(error.error())));
  context.on('console', (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
  try {
    const page = await context.newPage();
    await page.goto(url);
    const shown = await page.locator('output:not(:empty)').textContent({ timeout: 120_000 });
    return { shown: JSON.parse(shown), requests, complaints };
  } finally {
    await context.close();
  }
}

/** Checks the first call in the page and in its module worker. */
export async function expectFirstCall(url, { ask = 1, get = ask } = {}) {
  const { shown, requests, complaints } = await visit(`${url}?threads=${ask}`);
  assert.deepEqual(shown, { page: firstResult(get), worker: firstResult(get) });
  assert.deepEqual(complaints, []);
  const binaries = new Set(requests.filter((request) => request.endsWith('.wasm')));
  assert.equal(binaries.size, 1, `fetched ${[...binaries]}`);
  if (get === 1) assert.doesNotMatch(requests.join(), /kernlet-threads/);
}

/** The app with no bundler: it imports the package's file by its address. */
export async function unbundledApp(base = '.') {
  const folder = await project('app');
  const file = path.join(folder, 'first-call.js');
  writeFileSync(file, readFileSync(file, 'utf8').replace("'kernlet'", `'${base}/node_modules/kernlet/dist/index.js'`));
  return folder;
}

/** `vite` is the module and `program` its command line, of whichever version. */
export async function expectViteWorks(t, folder, vite, program) {
  const logger = vite.createLogger('silent');
  const server = await vite.createServer({
    root: folder,
    customLogger: { ...logger, warn: assert.fail, warnOnce: assert.fail },
    server: { host: '127.0.0.1', port: 0, headers: ISOLATION },
  });
  t.after(() => server.close());
  const [url] = (await server.listen()).resolvedUrls.local;
  for (const ask of [1, 2]) await expectFirstCall(url, { ask });

  await output(folder, program, 'build');
  const origin = await served(t, path.join(folder, 'dist'), ISOLATION);
  for (const ask of [1, 2]) await expectFirstCall(`${origin}/`, { ask });
}
