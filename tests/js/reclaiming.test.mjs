import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { inFreshProcess } from './support.mjs';

const START = `import * as k from 'kernlet'; await k.init();`;

test('garbage collection frees the pins and modules that were dropped, and no others', async () => {
  const found = await inFreshProcess(
    `${START}
    const kept = k.pin(k.full([2], 7));
    const orphan = (() => {
      for (let round = 0; round < 20; round++) {
        k.pin(k.zeros([1000])).write(new Float32Array(1000));
        k.pin(kept).write([1, 2]);
        k.pin(kept).dispose();
        new k.ConvTranspose2d(4, 4, 3).forward(k.zeros([4, 2, 2]));
      }
      return new k.ConvTranspose2d(1, 1, 1).weight.write([5]);
    })();
    const before = k.memory().tensors;
    for (let round = 0; round < 200 && k.memory().tensors > 2; round++) {
      gc();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    console.log(JSON.stringify([before > 80, k.memory().bytes, kept.toArray(), orphan.item()]));`,
    ['--expose-gc'],
  );
  assert.deepEqual(found, [true, 12, [7, 7], 5]);
});

test('nothing is kept of a result or a pin that was disposed of', async () => {
  const bytesEach = await inFreshProcess(
    `${START}
    const used = () => (gc(), process.memoryUsage().heapUsed);
    console.log(k.scope(() => {
      const x = k.zeros([1]);
      const before = used();
      for (let round = 0; round < 100_000; round++) {
        k.relu(x).dispose();
        k.pin(x).dispose();
      }
      return (used() - before) / 100_000;
    }));`,
    ['--expose-gc'],
  );
  assert.ok(bytesEach < 8, `${bytesEach} bytes for each`);
});

const USING = `{ using pinned = k.pin(k.zeros([2])); using layer = new k.ConvTranspose2d(1, 1, 1); }`;
for (const [compiler, compiled] of Object.entries({
  TypeScript: ts.transpile(USING, { target: ts.ScriptTarget.ES2022 }),
  esbuild: transformSync(USING, { target: 'es2022' }).code,
})) {
  test(`using, compiled by ${compiler}, disposes where the engine lacks Symbol.dispose`, async () => {
    const found = await inFreshProcess(`
      const { dispose, asyncDispose, ...rest } = Object.getOwnPropertyDescriptors(Symbol);
      const real = Symbol;
      globalThis.Symbol = Object.defineProperties((name) => real(name), rest);
      const lacked = Symbol.dispose === undefined;
      const k = await import('kernlet');
      await k.init();
      ${compiled}
      console.log(JSON.stringify([lacked, k.memory().tensors]));`);
    assert.deepEqual(found, [true, 0]);
  });
}
