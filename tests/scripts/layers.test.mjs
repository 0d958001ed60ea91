// The arrows of docs/architecture.md.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/process.mjs';

const filesIn = (folder, pattern) =>
  readdirSync(path.join(root, folder), { recursive: true })
    .map((name) => name.replaceAll(path.sep, '/'))
    .filter((name) => pattern.test(name));

function assertNoCycle(importsOf) {
  const done = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), `a cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`);
    if (done.has(file)) return;
    for (const next of importsOf.get(file) ?? []) visit(next, [...trail, file]);
    done.add(file);
  };
  for (const file of importsOf.keys()) visit(file, []);
}

test('a layer of the core includes only those below it', () => {
  const levels = { base: 0, simd: 0, ops: 1, nn: 2, graph: 2, io: 3 };
  const includes = new Map();
  for (const file of filesIn('core/src', /\.(h|cpp)$/)) {
    const text = readFileSync(path.join(root, 'core/src', file), 'utf8');
    const own = [...text.matchAll(/^#include "(.+\/.+)"/gm)].map(([, header]) => header);
    const [layer] = file.split('/');
    for (const [other] of own.map((header) => header.split('/'))) {
      assert.ok(other === layer || levels[other] < Math.max(levels[layer], 1), `${file} includes from ${other}`);
    }
    includes.set(file, own);
  }
  assertNoCycle(includes);
});

test('what ships has no import cycle, and imports nothing of the tests', async () => {
  const sources = (folder) => filesIn(folder, /(?<!\.d)\.tsx?$/).map((name) => `${folder}/${name}`);
  const notCode = /\?|\.(?!jsx?$|tsx?$)\w+$|^#/;
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['wasm/src', 'web/src', 'examples'].flatMap(sources),
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    outdir: 'unused',
    packages: 'external',
    plugins: [
      {
        name: 'only code',
        setup: (own) =>
          own.onResolve({ filter: /./ }, ({ path: name }) => (notCode.test(name) ? { external: true } : undefined)),
      },
    ],
  });
  const imports = new Map(
    Object.entries(metafile.inputs).map(([file, input]) => [
      file,
      input.imports.filter(({ kind }) => kind === 'import-statement').map((each) => each.path),
    ]),
  );
  assert.ok(imports.size > 100);
  for (const [file, targets] of imports) assert.ok(!targets.some((target) => /(^|\/)tests\//.test(target)), file);
  assertNoCycle(imports);
});
