import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { copyFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { expectViteWorks, visit } from '../pages.mjs';
import { env, firstResult, output, project } from '../project.mjs';

env.NEXT_TELEMETRY_DISABLED = '1';

test('Vite 7, in dev and build', async (t) => {
  const folder = await project('app', { packages: ['vite@7'] });
  const vite = await import(pathToFileURL(path.join(folder, 'node_modules/vite/dist/node/index.js')));
  await expectViteWorks(t, folder, vite, path.join(folder, 'node_modules/.bin/vite'));
});

async function addressOf(server) {
  for await (const [chunk] of on(server.stdout, 'data', { close: ['end'] })) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(chunk) ?? [];
    if (address) return address;
  }
  throw new Error('Next.js did not start');
}

test('Next.js, on the server and in the client', async (t) => {
  const folder = await project('ecosystem/next', { packages: ['next@16', 'react@19', 'react-dom@19'] });
  copyFileSync(new URL('../app/first-call.js', import.meta.url), path.join(folder, 'first-call.js'));
  const next = path.join(folder, 'node_modules/.bin/next');
  for (const bundler of ['--turbopack', '--webpack']) {
    await t.test(bundler, async (run) => {
      await output(folder, next, 'build', bundler);
      const server = spawn(next, ['start', '--hostname', '127.0.0.1', '--port', '0'], { cwd: folder, env });
      run.after(() => server.kill());
      const { shown } = await visit(await addressOf(server));
      assert.deepEqual(shown, { server: firstResult(1), client: firstResult(1) });
    });
  }
});
