// What compiled functions and loaded models hold. Each test has a heap of its own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inFreshProcess } from './support.mjs';

const START = `
  import * as k from 'kernlet';
  import { DATA, readerOf } from '../onnx/files.mjs';
  import * as onnx from '../onnx/write.mjs';
  await k.init();
  const read = readerOf(DATA);`;

test('10,000 runs over changing sizes leave the heap flat', async () => {
  const [early, late] = await inFreshProcess(
    `${START}
    const model = k.loadOnnx(read('shuffle.onnx'));
    const conv = new k.Conv2d(3, 4, 3);
    const fast = k.compile((x) => conv.forward(x).relu().mul(k.arange(x.shape[3] - 2)));
    const state = () => {
      gc();
      const { tensors, heapBytes } = k.memory();
      return { tensors, heapBytes, own: process.memoryUsage().heapUsed };
    };
    const states = [];
    for (let run = 1; run <= 11_000; run++) {
      // Twenty sizes in turn, so that every run replaces a plan.
      const image = k.ones([1, 3, 8, 4 + (run % 20)]);
      model.run({ image });
      fast(image);
      if (run % 10_000 === 1000) states.push(state());
    }
    console.log(JSON.stringify(states));`,
    ['--expose-gc'],
  );
  assert.deepEqual([late.tensors, late.heapBytes], [early.tensors, early.heapBytes]);
  assert.ok(late.own - early.own < 2 ** 20, `JavaScript's heap grew by ${late.own - early.own} bytes`);
});

for (const [name, side, size] of [
  ['1×1 convolutions', 1, 8],
  ['3×3 convolutions of a small image', 3, 4],
  ['3×3 convolutions of a large image', 3, 32],
]) {
  test(`the weights of ${name} are not kept twice`, async () => {
    const share = await inFreshProcess(`${START}
      const width = ${side === 1 ? 384 : 128};
      const values = k.randn([width, width, ${side}, ${side}]);
      const pad = ${side >> 1};
      const file = onnx.model([
        onnx.node('Conv', 'x w', 'y', { pads: [pad, pad, pad, pad] }),
        onnx.weight('w', values.shape, values.data),
        onnx.input('x'),
        onnx.output('y'),
      ]);
      // Many, since the heap grows in steps. The runs then have only the first arena and each packing to add.
      const models = Array.from({ length: 100 }, () => k.loadOnnx(file));
      const before = k.memory().heapBytes;
      for (const model of models) model.run({ x: k.ones([1, width, ${size}, ${size}]) });
      console.log((k.memory().heapBytes - before) / (100 * values.data.byteLength));`);
    assert.ok(share < 0.3, `the heap grew by ${share} times the weights`);
  });
}

test('garbage collection frees the functions and models that were dropped, and no others', async () => {
  const found = await inFreshProcess(
    `${START}
    const x = k.ones([1, 3, 12, 16]);
    const use = () => {
      const [fast, { run }] = [k.compile((y) => y.mul(k.arange(16)).sum()), k.loadOnnx(read('segmenter.onnx'))];
      const both = () => [fast(x).item(), Object.keys(run({ image: x })).length];
      both();
      return both;
    };
    const kept = use();
    const alone = k.memory().tensors;
    for (let round = 0; round < 10; round++) use();
    const before = k.memory().tensors;
    for (let round = 0; round < 200 && k.memory().tensors > alone; round++) {
      gc();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    console.log(JSON.stringify([before / alone, k.memory().tensors / alone, kept()]));`,
    ['--expose-gc'],
  );
  assert.deepEqual(found, [11, 1, [4320, 2]]);
});
