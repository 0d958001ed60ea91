import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { root } from '../../scripts/lib/process.mjs';
import { output, project, tarball, tool } from './project.mjs';

const MAX_DOWNLOAD_BYTES = 345_000;
const MAX_SAMPLING_BYTES = 90_000;

const folder = await project();
const installed = path.join(folder, 'node_modules/kernlet');

test('it installs nothing else', () => {
  const packages = readdirSync(path.join(folder, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(packages, ['kernlet']);
});

/** What a page fetches on one thread: the scripts, and the larger of the two builds. */
function download(t, dist) {
  const size = (file) => gzipSync(readFileSync(path.join(dist, file)), { level: 9 }).length;
  const bytes = size('index.js') + Math.max(size('kernlet.wasm'), size('kernlet-relaxed.wasm'));
  t.diagnostic(`${bytes} bytes, of which index.js is ${size('index.js')}`);
  return bytes;
}

test('the whole library on one thread stays within 345 kB gzipped', (t) => {
  assert.ok(download(t, path.join(installed, 'dist')) <= MAX_DOWNLOAD_BYTES);
});

test('grid sampling alone is at most 90 kB gzipped, and what was left out says so', async (t) => {
  const dist = path.join(folder, 'sampling');
  await output(
    root,
    process.execPath,
    'scripts/build-package.mjs',
    '--no-threads',
    '--families=sample',
    `--out=${dist}`,
  );
  const k = await import(pathToFileURL(path.join(dist, 'index.js')));
  await k.init();
  const image = k.tensor([1, 2, 3, 4], [1, 1, 2, 2]);
  const mirror = k.affineGrid(k.tensor([-1, 0, 0, 0, 1, 0], [1, 2, 3]), image.shape);
  assert.deepEqual([...k.gridSample(image, mirror, new k.GridSampleFuncOptions().mode('nearest')).data], [2, 1, 4, 3]);
  assert.throws(() => k.conv2d(image, image), /^KernletError: conv2d: it was left out .* --families/);
  assert.throws(() => new k.Conv2d(1, 1, 1), /left out/);
  assert.ok(download(t, dist) <= MAX_SAMPLING_BYTES);
});

test('publint finds nothing', () => output(folder, tool('publint'), 'run', installed, '--strict', '--pack', 'false'));

test('are-the-types-wrong finds nothing', async () => {
  const binaries = ['', '-relaxed', '-threads', '-threads-relaxed'].map((build) => `kernlet${build}.wasm`);
  await output(folder, tool('attw'), await tarball(), '--profile', 'esm-only', '--exclude-entrypoints', ...binaries);
});
