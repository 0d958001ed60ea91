// The package outside Node and browsers. runtimes/package.json pins the programs; the recipes are read from the manual.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/process.mjs';
import { env, firstResult, output, project } from './project.mjs';

Object.assign(env, { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', NO_COLOR: '1' });

const folder = await project('runtimes');
const write = (name, text) => writeFileSync(path.join(folder, name), text);
const run = (program, ...args) => output(folder, path.join(folder, 'node_modules/.bin', program), ...args);

const manual = readFileSync(path.join(root, 'docs/getting-started.md'), 'utf8');
const recipe = (language) => manual.split(`\n\`\`\`${language}\n`)[1].split('```')[0];

copyFileSync(new URL('app/first-call.js', import.meta.url), path.join(folder, 'first-call.mjs'));

for (const [program, ...args] of [
  ['deno', 'run', '--allow-read'],
  ['bun', 'run', '--no-install'],
]) {
  for (const threads of [1, 2]) {
    test(`${program}, with threads: ${threads}`, async () => {
      write(
        'main.mjs',
        `import { firstCall } from './first-call.mjs';
        console.log(JSON.stringify(await firstCall(${threads})));`,
      );
      assert.deepEqual(JSON.parse(await run(program, ...args, 'main.mjs')), firstResult(threads));
    });
  }

  test(`${program} gives the recorded results of PyTorch and TensorFlow`, async () => {
    const golden = (file) => JSON.stringify(new URL(`../golden/${file}`, import.meta.url));
    write(
      'golden.mjs',
      `import * as kernlet from 'kernlet';
      import { dataFiles, readCases } from ${golden('files.mjs')};
      import { replay } from ${golden('replay.mjs')};
      await kernlet.init();
      const cases = dataFiles().flatMap((name) => readCases(name));
      console.log(JSON.stringify({ count: cases.length, failures: replay(kernlet, cases).failures }));`,
    );
    const { count, failures } = JSON.parse(await run(program, ...args, 'golden.mjs'));
    assert.ok(count > 0);
    assert.deepEqual(failures, []);
  });
}

// From the later date on, a Worker has Node's `process` and modules.
for (const [date, flags] of [
  ['2024-01-01', []],
  ['2026-01-01', ['nodejs_compat']],
]) {
  test(`workerd as of ${[date, ...flags].join(' with ')}`, async () => {
    write('worker.js', recipe('mjs'));
    // The modules as Wrangler uploads them: one script, and each .wasm import beside it.
    await build({
      absWorkingDir: folder,
      entryPoints: ['workerd-test.js'],
      outfile: 'bundle.js',
      bundle: true,
      format: 'esm',
      external: ['kernlet/kernlet.wasm', './bytes'],
    });
    write(
      'config.capnp',
      `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [
        (name = "internet", network = (allow = [])),
        (name = "main", worker = (
          compatibilityDate = "${date}",
          compatibilityFlags = ${JSON.stringify(flags)},
          modules = [
            (name = "bundle.js", esModule = embed "bundle.js"),
            (name = "kernlet/kernlet.wasm", wasm = embed "node_modules/kernlet/dist/kernlet.wasm"),
            (name = "bytes", data = embed "node_modules/kernlet/dist/kernlet.wasm"),
          ])),
      ]);`,
    );
    const { unaided, fromBytes, ...results } = JSON.parse(await run('workerd', 'test', 'config.capnp'));
    for (const message of [unaided, fromBytes]) {
      assert.match(message, /^KernletError: init: .*in Cloudflare Workers, import kernlet\/kernlet\.wasm/s);
    }
    assert.deepEqual(results, { pooled: [[[6, 8]]], sums: [16] });
  });
}

write('jest.config.json', recipe('json'));
write('setup.cjs', recipe('cjs'));
const jest = (...flags) => run('jest', 'jest.test.cjs', '--json', '--cacheDirectory=cache', '--no-watchman', ...flags);

for (const flags of [['--env=node'], ['--env=jsdom', '--setupFiles=./setup.cjs']]) {
  test(`Jest's default mode, with ${flags.join(' ')}`, async () => {
    const report = JSON.parse(await jest(...flags));
    assert.deepEqual([report.success, report.numPassedTests], [true, 5]);
  });
}

test('under jsdom without that set-up, init says what is missing', async () => {
  await assert.rejects(jest('--env=jsdom'), /KernletError: init: TextDecoder or TextEncoder is missing.*node:util/);
});
