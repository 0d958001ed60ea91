// Contestants that are pages, each in a Chromium context, and so a process, of its own.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';

import { type Browser, chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';

import { chromiumLaunchOptions, ensureChromium } from '../../../scripts/lib/chromium.mjs';
import { root } from '../../../scripts/lib/process.mjs';
import { serve } from '../../../scripts/lib/server.mjs';
import { cachePath } from './cli.ts';
import { asFloats } from './programs.ts';
import type { Command, Contestant } from './protocol.ts';

export const KERNLET_PAGE = 'pages/kernlet';

/** Bundles and minifies the pages, as a site would. Kernlet itself is loaded from dist/. */
export async function buildPages(pages: string[]): Promise<void> {
  await ensureChromium();
  const outbase = path.join(root, 'tests', 'bench');
  const entryPoints = pages.map((page) => path.join(outbase, `${page}.ts`));
  const settings = { bundle: true, minify: true, format: 'esm', logLevel: 'error' } as const;
  await build({ ...settings, entryPoints, outbase, outdir: cachePath('site'), external: ['kernlet'] });
}

/** Pages post their outputs here: the debugging protocol is too slow for megabytes. */
async function openSink() {
  let received: Uint8Array = new Uint8Array();
  const server = createServer(async (request, response) => {
    received = await buffer(request);
    response.setHeader('Access-Control-Allow-Origin', '*').end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    latest: () => asFloats(received),
    close: () => server.close().closeAllConnections(),
  };
}

/** WebAssembly memories never shrink, so their size is their peak. */
async function wasmBytes(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  const { result: prototype } = await session.send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
  const { objects } = await session.send('Runtime.queryObjects', { prototypeObjectId: prototype.objectId ?? '' });
  const { result } = await session.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { return this.reduce((sum, { buffer }) => sum + buffer.byteLength, 0); }',
  });
  return result.value as number;
}

async function openPage(
  browser: Browser,
  origin: string,
  sink: Awaited<ReturnType<typeof openSink>>,
  name: string,
  threads: number,
): Promise<Contestant> {
  const page = await browser.newPage();
  await page.goto(origin);
  const send = (command: Command) =>
    page.evaluate(`import('/build/bench/site/${name}.js').then((page) => page.default(${JSON.stringify(command)}))`);
  // The first evaluation in a page also installs Playwright's helpers, which is not the library's time.
  await page.evaluate('0');
  const began = performance.now();
  const version = (await send({ action: 'start', threads })) as string | undefined;
  return {
    version,
    startMs: performance.now() - began,
    send,
    output: (slot) => send({ action: 'save', slot, to: sink.url }).then(sink.latest),
    peakBytes: () => wasmBytes(page),
    close: () => page.close(),
  };
}

export interface Chromium {
  version: string;
  /** Isolation gives threads and a finer clock. Peers go without: some would start workers unasked. */
  open(page: string, options?: { isolated?: boolean; threads?: number }): Promise<Contestant>;
}

export async function withChromium(body: (chromium: Chromium) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  const [plain, isolating, sink] = await Promise.all([serve(), serve({ isolated: true }), openSink()]);
  try {
    await body({
      version: `Chromium ${browser.version()}`,
      open: (page, { threads = 1, isolated = threads > 1 } = {}) =>
        openPage(browser, (isolated ? isolating : plain).origin, sink, page, threads),
    });
  } finally {
    await browser.close();
    for (const server of [plain, isolating, sink]) server.close();
  }
}
