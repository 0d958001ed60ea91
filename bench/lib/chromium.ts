// Contestants that are pages, each in a Chromium tab, and so a process, of its own.
import { once } from 'node:events';
import { copyFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';

import { type BrowserContext, chromium } from '@playwright/test';
import { build } from 'esbuild';

import { chromiumLaunchOptions, ensureChromium } from '../../scripts/lib/chromium.mjs';
import { root } from '../../scripts/lib/process.mjs';
import { serve } from '../../scripts/lib/server.mjs';
import { cachePath } from './cli.ts';
import { asFloats } from './programs.ts';
import type { Command, Contestant } from './protocol.ts';

export const KERNLET_PAGE = 'pages/kernlet';

/** Bundles and minifies each page with its library, as a site would. */
export async function buildPages(pages: string[]): Promise<void> {
  await ensureChromium();
  const outbase = path.join(root, 'bench');
  const entryPoints = pages.map((page) => path.join(outbase, `${page}.ts`));
  const settings = { bundle: true, minify: true, format: 'esm', logLevel: 'error' } as const;
  // OpenCV.js names Node's modules in branches that a page never takes.
  const external = ['node:*', 'fs', 'path', 'crypto', 'module'];
  await build({ ...settings, external, entryPoints, outbase, outdir: cachePath('site') });
  // The bundle looks for these beside itself.
  for (const file of readdirSync(path.join(root, 'dist')).filter((name) => name.startsWith('kernlet'))) {
    copyFileSync(path.join(root, 'dist', file), cachePath('site', 'pages', file));
  }
}

/** Pages post their outputs here: the debugging protocol is too slow for megabytes. */
async function openSink() {
  let received: Uint8Array = new Uint8Array();
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      received = body;
      response.setHeader('Access-Control-Allow-Origin', '*').end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    latest: () => asFloats(received),
    close: () => server.close().closeAllConnections(),
  };
}

// Notes each memory that a module imports or exports. They never shrink, so their size is their peak.
const WATCH_MEMORIES = `
  const memories = new Set();
  globalThis.wasmBytes = () => [...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0) || NaN;
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (source, imports = {}) => {
      const result = await original(source, imports);
      const shared = [(result.instance ?? result).exports, ...Object.values(imports)].flatMap(Object.values);
      for (const value of shared) if (value instanceof WebAssembly.Memory) memories.add(value);
      return result;
    };
  }`;

const PATIENCE_MS = 60_000;

async function openPage(
  context: BrowserContext,
  origin: string,
  sink: Awaited<ReturnType<typeof openSink>>,
  name: string,
  commands: Command[],
): Promise<Contestant> {
  const page = await context.newPage();
  await page.addInitScript(WATCH_MEMORIES);
  await page.goto(origin);
  /** Timed in the page, which leaves out the round trip to it. Gives the first command's answer. */
  async function obey(list: Command[]): Promise<{ answer: unknown; ms: number }> {
    const text = JSON.stringify(list);
    const timer = setTimeout(() => void page.close({ reason: `${name} did not answer ${text}` }), PATIENCE_MS);
    const outcome = page.evaluate<{ answer: unknown; ms: number }>(`(async () => {
      const [began, answers] = [performance.now(), []];
      const page = await import('/build/bench/site/${name}.js');
      for (const command of ${text}) answers.push(await page.default(command));
      return { answer: answers[0], ms: performance.now() - began };
    })()`);
    return outcome.finally(() => clearTimeout(timer));
  }
  const send = async (command: Command) => (await obey([command])).answer;
  // Lets the browser finish opening the tab, which is not the library's time.
  await page.evaluate('new Promise((resolve) => setTimeout(resolve, 300))');
  const { answer, ms } = await obey(commands);
  return {
    version: answer as string | undefined,
    startMs: ms,
    send,
    output: (slot) => send({ action: 'save', slot, to: sink.url }).then(sink.latest),
    peakBytes: () => page.evaluate<number>('wasmBytes()'),
    close: () => page.close(),
  };
}

export interface Chromium {
  version: string;
  /** Isolation gives threads and a finer clock. Peers go without: some would start workers unasked. */
  open(
    page: string,
    options?: { isolated?: boolean; threads?: number; first?: Command[] | undefined },
  ): Promise<Contestant>;
}

export async function withChromium(body: (chromium: Chromium) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  const [plain, isolating, sink] = await Promise.all([serve(), serve({ isolated: true }), openSink()]);
  try {
    // One window, kept open: a new one spends seconds of CPU on its own interface. Nothing is served as cacheable.
    const context = await browser.newContext();
    await context.newPage();
    await body({
      version: `Chromium ${browser.version()}`,
      open: (page, { threads = 1, isolated = threads > 1, first = [] } = {}) =>
        openPage(context, (isolated ? isolating : plain).origin, sink, page, [{ action: 'start', threads }, ...first]),
    });
  } finally {
    await browser.close();
    for (const server of [plain, isolating, sink]) server.close();
  }
}
