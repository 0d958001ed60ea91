import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromImageData, init, memory, scope, tensor, toImageData, warpImage } from 'kernlet';
import { refuses } from './support.mjs';

await init();
const pair = { data: new Uint8ClampedArray([255, 0, 51, 102, 0, 255, 0, 255]), width: 2, height: 1 };
// Wide enough for the vector loop and its tail, with every byte in every channel.
const everyByte = {
  data: Uint8ClampedArray.from({ length: 4 * 259 * 17 }, (_, at) => ((at >> 2) + 60 * (at & 3)) % 256),
  width: 259,
  height: 17,
};

test('fromImageData gives planes from 0 to 1', () => {
  assert.deepEqual(fromImageData(pair), tensor([1, 0, 0, 1, 0.2, 0], [1, 3, 1, 2]));
  assert.deepEqual(fromImageData(pair, { channels: 4 }).data.subarray(6), new Float32Array([0.4, 1]));
  // 0.299 * 255 + 0.114 * 51 and 0.587 * 255, rounded.
  assert.deepEqual(fromImageData(pair, { channels: 1 }).data, new Float32Array([82 / 255, 150 / 255]));
});

test('a range of 0 to 255 gives the bytes exactly', () => {
  const { data } = fromImageData(everyByte, { range: [0, 255] });
  for (let at = 0; at < 259 * 17; at++) assert.equal(data[at], everyByte.data[4 * at]);
});

test('mean and std round as float32 steps do', () => {
  const [mean, std] = [
    [0.485, 0.456, 0.406],
    [0.229, 0.224, 0.225],
  ];
  const { data } = fromImageData(everyByte, { mean, std });
  const area = data.length / 3;
  const f = Math.fround;
  const expected = data.map((_, at) => {
    const channel = Math.floor(at / area);
    return f(f(everyByte.data[4 * (at % area) + channel] / 255) - f(mean[channel])) / f(std[channel]);
  });
  assert.deepEqual(data, expected);
});

test('an image makes the round trip, also inside a scope', () => {
  for (const range of [undefined, [-1, 1], [255, 0]]) {
    assert.deepEqual(
      scope(() => toImageData(fromImageData(everyByte, { channels: 4, range }), { range })),
      everyByte,
    );
  }
  assert.equal(memory().tensors, 0);
});

test('toImageData clamps, spreads grey, and takes integers as bytes', () => {
  const reds = (image) => [...image.data].filter((_, at) => at % 4 === 0);
  assert.deepEqual(reds(toImageData(tensor([[-1, 0.5, 2, NaN, Infinity]]))), [0, 128, 255, 0, 255]);
  assert.deepEqual([...toImageData(tensor([[7]], { dtype: 'uint8' })).data], [7, 7, 7, 255]);
});

test('fromImageData takes RGB and grey bytes', () => {
  const planes = (bytes, options) => [
    ...fromImageData({ ...pair, data: new Uint8Array(bytes) }, { range: [0, 255], ...options }).data,
  ];
  assert.deepEqual(planes([1, 2, 3, 4, 5, 6]), [1, 4, 2, 5, 3, 6]);
  assert.deepEqual(planes([7, 9], { channels: 4 }), [7, 9, 7, 9, 7, 9, 255, 255]);
  assert.deepEqual(planes([7, 9], { channels: 1, size: [1, 1] }), [8]);
});

test('warpImage takes a nested array, fills `out`, and leaves the heap as it was', () => {
  const shift = [
    [1, 0, 1],
    [0, 1, 0],
  ];
  const moved = [0, 0, 0, 0, 255, 0, 51, 102];
  assert.deepEqual(warpImage(pair, shift), { ...pair, data: new Uint8ClampedArray(moved) });
  const out = { data: new Uint8ClampedArray(12), width: 3, height: 1 };
  const before = memory();
  for (let frame = 0; frame < 100; frame++) assert.equal(warpImage(pair, shift, { out }), out);
  assert.deepEqual([...out.data], [...moved, 0, 255, 0, 255]);
  assert.deepEqual([memory().bytes, memory().heapBytes], [before.bytes, before.heapBytes]);
  refuses(() => warpImage(pair, shift, { out: pair }), /memory of its own/);
  refuses(() => warpImage(pair, shift, { out, size: [2, 2] }), /^warpImage: .*out/);
  refuses(() => warpImage({ ...pair, data: new Uint8Array(6) }, shift), /\[H, W, 4\]/);
});

test('bad images and options are refused', () => {
  refuses(() => fromImageData(null), /^fromImageData: expected image to be an ImageData/);
  refuses(() => fromImageData({ ...pair, width: 3 }), /needs 12 elements, got 8/);
  refuses(() => fromImageData(pair, { channels: 2 }), 'fromImageData: expected 1, 3 or 4 channels, got 2');
  refuses(() => fromImageData(pair, { mean: [1, 2] }), /mean to hold 1 or 3 values/);
  refuses(() => fromImageData(pair, { std: [0] }), /std not to be 0/);
  refuses(() => toImageData(tensor([[1]]), { range: [1, 1] }), /to differ/);
  refuses(() => toImageData(tensor([1, 2], [2, 1, 1, 1])), /expected one image/);
});
