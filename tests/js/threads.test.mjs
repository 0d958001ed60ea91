import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, rmSync, writeFileSync, appendFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inFreshProcess } from './support.mjs';

// Each operator is given enough work to be split, and the heap grows while the workers run.
const hashOfResults = (threads, from = 'kernlet') =>
  inFreshProcess(`
    import { createHash } from 'node:crypto';
    import * as k from '${from}';
    const chosen = await k.init({ threads: ${threads} });
    const waves = (...shape) =>
      k.tensor(Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => Math.sin(i)), shape);
    const x = waves(1, 16, 200, 200);
    const codes = k.quantize(x, -1, 1).output;
    const hash = createHash('sha256');
    for (let round = 0; round < 3; round++) {
      for (const result of [
        k.convTranspose2d(x, waves(16, 16, 4, 4), { stride: 2 + round }),
        k.gridSample(x, waves(1, 200, 200, 2), { mode: 'bicubic' }),
        k.adaptiveMaxPool2d(x, 77),
        k.poissonNllLoss(x, x),
        k.quantizedConcat(1, [codes, codes], [-1, 0], [1, 3]).output,
      ]) hash.update(result.data);
    }
    const sharedResult = k.poissonNllLoss(x, x).data.buffer instanceof SharedArrayBuffer;
    console.log(JSON.stringify({ ...chosen, sharedResult, hash: hash.digest('hex') }));`);

/** A copy of the built package, changed by `damage`. */
function damagedCopy(t, damage) {
  const folder = mkdtempSync(path.join(tmpdir(), 'kernlet-'));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(fileURLToPath(new URL('.', import.meta.resolve('kernlet'))), folder, { recursive: true });
  writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
  damage(folder);
  return pathToFileURL(path.join(folder, 'index.js')).href;
}

const single = await hashOfResults(1);

test('results are bit-identical for any count, and Node exits by itself', async () => {
  for (const threads of [2, 5]) assert.deepEqual(await hashOfResults(threads), { ...single, threads });
  assert.equal(single.sharedResult, false);
});

test('more small tensors than the caller has blocks for keep their values, and leave the room for a large one', async () => {
  const found = await inFreshProcess(`
    import * as k from 'kernlet';
    await k.init({ threads: 2 });
    const large = (mebibytes) => k.pin(k.tensor(new Float32Array(mebibytes << 18)));
    large(64).dispose();
    const before = k.memory().heapBytes;
    let intact = true;
    for (let round = 0; round < 10; round++) {
      const half = large(32);
      const small = Array.from({ length: 1500 }, (_, length) => k.pin(k.full([length], length)));
      intact &&= small.every(({ data }, length) => data.every((value) => value === length));
      for (const tensor of [half, ...small]) tensor.dispose();
      large(64).dispose();
    }
    console.log(JSON.stringify({ intact, growth: k.memory().heapBytes - before }));`);
  assert.deepEqual(found, { intact: true, growth: 0 });
});

test('the second binary is read only when asked for; without it there is one thread', async (t) => {
  const copy = damagedCopy(t, (folder) => rmSync(path.join(folder, 'kernlet-threads.wasm')));
  assert.deepEqual(await hashOfResults(1, copy), single);
  const { reason, ...rest } = await hashOfResults(2, copy);
  assert.deepEqual(rest, single);
  assert.match(reason, /could not load .*; serve kernlet\/dist\/kernlet-threads\.wasm beside kernlet\.wasm$/);
});

test('a file or a worker that never answers leaves one thread', async (t) => {
  const stallingIf = (condition) => {
    const stall = `if (${condition}) await new Promise(() => {});`;
    const copy = damagedCopy(t, (folder) => appendFileSync(path.join(folder, 'kernlet-threads.js'), stall));
    return inFreshProcess(`
      const wait = setTimeout;
      globalThis.setTimeout = (callback, ms, ...rest) => wait(callback, ms / 5, ...rest);
      const { init } = await import(${JSON.stringify(copy)});
      console.log(JSON.stringify(await init({ threads: 2 })));`);
  };
  assert.deepEqual(await stallingIf('true'), { threads: 1, reason: 'the files for threads did not arrive in time' });
  const deaf = "globalThis.name === 'em-pthread' && (globalThis.onmessage = () => {})";
  assert.deepEqual(await stallingIf(deaf), { threads: 1, reason: 'a worker did not answer in time' });
});

test('a worker that fails to start leaves one thread', async (t) => {
  const failInWorker = "if (globalThis.name === 'em-pthread') throw new Error('no workers here');";
  const copy = damagedCopy(t, (folder) => appendFileSync(path.join(folder, 'kernlet-threads.js'), failInWorker));
  assert.deepEqual(await hashOfResults(3, copy), { ...single, reason: 'a worker did not start' });
});
