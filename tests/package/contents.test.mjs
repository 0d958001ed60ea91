import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { output, project, tarball, tool } from './project.mjs';

const MAX_DOWNLOAD_BYTES = 150_000;

const folder = await project();
const installed = path.join(folder, 'node_modules/kernlet');

test('it installs nothing else', () => {
  const packages = readdirSync(path.join(folder, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(packages, ['kernlet']);
});

test('the whole library on one thread is at most 150 kB gzipped', (t) => {
  const dist = path.join(installed, 'dist');
  const files = readdirSync(dist).filter((file) => /\.(js|wasm)$/.test(file) && !file.includes('threads'));
  assert.ok(files.includes('index.js') && files.includes('kernlet.wasm'));
  const sizes = files.map((file) => gzipSync(readFileSync(path.join(dist, file)), { level: 9 }).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes: ${files.map((file, index) => `${file} ${sizes[index]}`).join(', ')}`);
  assert.ok(total <= MAX_DOWNLOAD_BYTES, `${total} bytes`);
});

test('publint finds nothing', () => output(folder, tool('publint'), 'run', installed, '--strict', '--pack', 'false'));

test('are-the-types-wrong finds nothing', async () => {
  const binaries = ['kernlet.wasm', 'kernlet-threads.wasm'];
  await output(folder, tool('attw'), await tarball(), '--profile', 'esm-only', '--exclude-entrypoints', ...binaries);
});
