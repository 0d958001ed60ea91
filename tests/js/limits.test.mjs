import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { counting, inFreshProcess, refuses } from './support.mjs';

await k.init();
const one = counting(1, 1, 1, 1);

test('sizes past the limits are refused before the heap grows', () => {
  const before = k.memory().heapBytes;
  const tooLarge = [
    () => k.adaptiveMaxPool2d(one, [2 ** 15, 2 ** 14]),
    () => k.adaptiveMaxPool2d(one, [2 ** 16, 2 ** 16 + 1]),
    () => k.adaptiveMaxPool2d(one, [2 ** 32, 2 ** 32]),
    () => k.adaptiveMaxPool2d(one, 2 ** 32 + 1),
    () => k.affineGrid(counting(1, 2, 3), [1, 1, 2 ** 52, 2 ** 52]),
    () => k.convTranspose2d(counting(1, 1, 3, 3), one, { stride: 2 ** 31 - 1 }),
    () => k.convTranspose2d(one, one, { groups: 2 ** 32 + 1 }),
    () => k.maxUnpool2d(one, one.to('int64'), { outputSize: [2 ** 31 - 1, 2 ** 31 - 1] }),
    () => k.poissonNllLoss(counting(2 ** 16, 1), counting(2 ** 16), { reduction: 'none' }),
    () => new k.ConvTranspose2d(2 ** 20, 2 ** 20, 3),
    () => k.pin(counting(...new Array(17).fill(1))),
  ];
  for (const call of tooLarge) refuses(call, /^(?!.*out of memory)/);
  assert.equal(k.memory().heapBytes, before);
  assert.equal(k.pin(counting(...new Array(16).fill(1))).shape.length, 16);
});

for (const threads of [1, 2]) {
  test(`a tensor of 1 GiB, and addresses above 2 GiB, on ${threads} thread(s)`, async () => {
    const found = await inFreshProcess(`
      import * as k from 'kernlet';
      await k.init({ threads: ${threads} });
      const cell = k.tensor([7], [1, 1, 1]);
      const last = k.tensor([2 ** 28 - 1], [1, 1, 1], { dtype: 'int64' });
      const large = () => k.maxUnpool2d(cell, last, { outputSize: [2 ** 14, 2 ** 14] });
      console.log(JSON.stringify(k.scope(() => {
        const [, second] = [large(), large()];
        // Too large for any gap below the first two.
        const high = k.pin(k.tensor(new Float32Array(2 ** 24).fill(1), [1, 2 ** 12, 2 ** 12]));
        const source = high.data;
        source[5] = 9;
        const pooled = k.adaptiveMaxPool2dWithIndices(high.write(source), new k.AdaptiveMaxPool2dOptions(1));
        const items = [k.adaptiveMaxPool2d(second, 1), pooled.output, pooled.indices].map((found) => found.item());
        return [...items, k.memory().heapBytes > 2 ** 31];
      })));`);
    assert.deepEqual(found, [7, 9, 5, true]);
  });
}

for (const threads of [1, 2]) {
  test(`running out of memory on ${threads} thread(s) is a KernletError, which leaves tensors intact and calls working`, async () => {
    // V8 is told to refuse growth past 64 MiB, and the heap is filled to its last bytes.
    const found = await inFreshProcess(
      `import * as k from 'kernlet';
      const chosen = await k.init({ threads: ${threads} });
      const kept = k.pin(k.tensor([1, 5, 3], [1, 1, 3]));
      const filler = [];
      const errors = new Set();
      const attempt = (body) => {
        try {
          body();
          return true;
        } catch (error) {
          errors.add(error.name + ': ' + /out of memory|$/.exec(error.message)[0]);
          return false;
        }
      };
      for (let length = 2 ** 22; length >= 1; length /= 4) {
        while (attempt(() => filler.push(k.pin(k.tensor(new Float32Array(length))))));
      }
      for (let round = 0; round < 2000; round++) {
        attempt(() => k.adaptiveMaxPool2d(kept, { outputSize: 1000 }));
        attempt(() => k.adaptiveMaxPool2d(kept, new k.AdaptiveMaxPool2dOptions([1000, 1000])));
        attempt(() => new k.GridSampleFuncOptions().mode('nearest').paddingMode('reflection').mode());
        attempt(k.schema);
        attempt(() => new k.ConvTranspose2d(64, 64, 3));
      }
      const intact = kept.toArray();
      for (const tensor of filler) tensor.dispose();
      const after = [k.adaptiveMaxPool2d(kept, 1000).data.at(-1), new k.GridSampleFuncOptions().mode('nearest').mode()];
      console.log(JSON.stringify({ ...chosen, errors: [...errors], intact, after, tensors: k.memory().tensors }));`,
      ['--wasm-max-mem-pages=1024'],
    );
    assert.deepEqual(found, {
      threads,
      errors: ['KernletError: out of memory'],
      intact: [[[1, 5, 3]]],
      after: [3, 'nearest'],
      tensors: 1,
    });
  });
}
