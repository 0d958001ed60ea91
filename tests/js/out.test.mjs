import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as k from 'kernlet';
import { counting, refuses } from './support.mjs';

await k.init();
afterEach(() => assert.equal(k.memory().tensors, 0));

const image = counting(1, 2, 4, 4);
const weight = counting(2, 2, 2, 2);
const grid = k.affineGrid(k.tensor([0.5, 0, 0, 0, 1, 0], [1, 2, 3]), [1, 2, 3, 3]);
const CALLS = {
  gridSample: (o) => k.gridSample(image, grid, o),
  conv2d: (o) => k.conv2d(image, weight, o),
  convTranspose2d: (o) => k.convTranspose2d(image, weight, o),
  maxPool2d: (o) => k.maxPool2d(image, { kernelSize: 2, ...o }),
  avgPool2d: (o) => k.avgPool2d(image, { kernelSize: 2, ...o }),
  adaptiveMaxPool2d: (o) => k.adaptiveMaxPool2d(image, { outputSize: 3, ...o }),
  adaptiveAvgPool2d: (o) => k.adaptiveAvgPool2d(image, { outputSize: 3, ...o }),
  maxPool2dWithIndices: (o) => k.maxPool2dWithIndices(image, { kernelSize: 2, ...o }).output,
  interpolate: (o) => k.interpolate(image, { scaleFactor: 2, ...o }),
};

for (const [name, run] of Object.entries(CALLS)) {
  test(`${name} fills and returns out, wherever that lives`, () => {
    const { data, shape } = run({});
    const fresh = () => k.full(shape, NaN);
    for (const home of [(t) => t, k.pin, (t) => ({ data: t.data, shape })]) {
      for (const around of [(body) => body(), k.scope]) {
        const out = home(fresh());
        assert.equal(
          around(() => run({ out })),
          out,
        );
        assert.deepEqual(out.data, data);
        out.dispose?.();
      }
    }
    for (const out of [k.full([...shape, 1], 7), k.full(shape, 7, 'float64')]) {
      refuses(() => run({ out }), new RegExp(`^${name}: expected out to be float32 \\[`));
      assert.ok(out.data.every((value) => value === 7));
    }
  });
}

test('a builder takes out too, and a large call in parts fills it', () => {
  const large = counting(8, 4, 256, 256);
  const out = k.zeros([8, 4, 2, 2]);
  assert.equal(k.adaptiveMaxPool2d(large, new k.AdaptiveMaxPool2dFuncOptions(2).out(out)), out);
  assert.deepEqual(out.data, k.scope(() => k.adaptiveMaxPool2d(large, 2)).data);
});

test('overlap with an input is refused before anything is written', () => {
  const input = counting(1, 1, 4, 4);
  const tail = k.tensor(input.data.subarray(12), [1, 1, 2, 2]);
  refuses(() => k.maxPool2d(input, { kernelSize: 2, out: tail }), /memory of its own/);
  const pinned = k.pin(input);
  refuses(() => k.maxPool2d(pinned, { kernelSize: 1, out: pinned }), /memory of its own/);
  assert.deepEqual([input.data, pinned.data], [counting(16).data, counting(16).data]);
  pinned.dispose();

  const head = k.tensor(input.data.subarray(0, 12), [1, 1, 3, 4]);
  assert.deepEqual([...k.adaptiveMaxPool2d(head, { outputSize: 2, out: tail }).data], [5, 7, 9, 11]);
});

test('a reshape of out keeps its values, as a plain one would', () => {
  k.scope(() => {
    const out = k.zeros([1, 1, 1, 1]);
    const flat = out.flatten();
    k.adaptiveMaxPool2d(counting(1, 1, 2, 2), { outputSize: 1, out });
    assert.deepEqual([out.item(), flat.item()], [3, 0]);
  });
});

test('an out that would be copied is refused', () => {
  const run = (out) => () => k.adaptiveMaxPool2d(counting(1, 2, 2), { outputSize: 2, out });
  refuses(run({ data: [0, 0, 0, 0], shape: [1, 2, 2] }), /typed array/);
  refuses(run({ data: new Float32Array(4), shape: [1, 2, 2], stride: [4, 1, 2] }), /contiguous/);
  refuses(() => k.conv2dBackward(k.zeros([1, 2, 3, 3]), image, weight, { out: k.zeros([1, 2, 3, 3]) }), /out/);
});

test('toImageData fills an image', () => {
  const out = { data: new Uint8ClampedArray(8), width: 2, height: 1 };
  assert.equal(k.toImageData(k.tensor([[0, 1]]), { out }), out);
  assert.deepEqual([...out.data], [0, 0, 0, 255, 255, 255, 255, 255]);
  refuses(() => k.toImageData(k.tensor([[0], [1]]), { out }), /expected out to be uint8 \[2, 1, 4\]/);
});
