// Plain calls on several megabytes, which go through WebAssembly memory in parts.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as kernlet from 'kernlet';
import { counting, inFreshProcess, refuses } from './support.mjs';

const { adaptiveMaxPool2d, adaptiveMaxPool2dWithIndices, gridSample, maxPool2d, maxPool2dWithIndices } = kernlet;
const { init, memory, poissonNllLoss, PoissonNLLLossOptions, quantizedConcat, scope, Tensor } = kernlet;

await init();
afterEach(() => assert.deepEqual([memory().tensors, memory().bytes], [0, 0]));

/** Values from -1 to 1, or bytes, that start some way into their buffer. */
function noise(shape, Elements = Float32Array) {
  const data = new Elements(3 + shape.reduce((count, size) => count * size)).subarray(3);
  const isFloat = Elements.name.startsWith('Float');
  for (let at = 0, state = data.length; at < data.length; at++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    data[at] = isFloat ? state / 2 ** 31 : state >>> 24;
  }
  return { data, shape };
}

const bytesOf = ({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength);

/** Inside a scope, no call is made in parts. */
function assertAsWhole(run) {
  const [parted, whole] = [run(), scope(run)].map((reply) => (reply instanceof Tensor ? { reply } : reply));
  assert.deepEqual(Object.keys(parted), Object.keys(whole));
  for (const [key, expected] of Object.entries(whole)) {
    const actual = parted[key];
    if (typeof expected === 'number') {
      assert.equal(actual, expected);
      continue;
    }
    assert.deepEqual({ ...actual, data: actual.data.constructor }, { ...expected, data: expected.data.constructor });
    assert.ok(bytesOf(actual).equals(bytesOf(expected)), `the elements of ${key} differ`);
    assert.equal(actual.data.buffer.byteLength, actual.data.byteLength);
  }
}

test('each plane gets its own maxima, and indices that count within it', () => {
  const [planes, side] = [3 * 101, 62];
  const { output, indices } = adaptiveMaxPool2dWithIndices(counting(3, 101, side, side), [2, 1]);
  assert.deepEqual(output.shape, [3, 101, 2, 1]);
  const half = (side * side) / 2;
  const each = (value) => Array.from({ length: 2 * planes }, (_, cell) => value(cell));
  assert.deepEqual(
    [...output.data],
    each((cell) => (cell + 1) * half - 1),
  );
  assert.deepEqual(
    [...indices.data],
    each((cell) => BigInt(((cell % 2) + 1) * half - 1)),
  );
});

test('pooling gives the bits of a whole call', () => {
  for (const input of [noise([2, 37, 131, 127]), noise([3, 700, 701]), noise([5003, 11, 11], Float64Array)]) {
    input.data[input.data.length - 5] = NaN;
    assertAsWhole(() => adaptiveMaxPool2d(input, [7, 5]));
    assertAsWhole(() => adaptiveMaxPool2dWithIndices(input, [9, 10]));
    assertAsWhole(() => new kernlet.AdaptiveMaxPool2d(3).forwardWithIndices(input));
    assertAsWhole(() => maxPool2d(input, { kernelSize: 3, stride: 2, padding: 1 }));
    assertAsWhole(() => maxPool2dWithIndices(input, { kernelSize: 2 }));
  }
});

test('sampling gives the bits of a whole call', () => {
  const [images, grid] = [noise([11, 5, 150, 140]), noise([11, 37, 41, 2])];
  for (const mode of ['nearest', 'bilinear', 'bicubic']) assertAsWhole(() => gridSample(images, grid, { mode }));
  const [volumes, points] = [noise([7, 2, 40, 50, 41]), noise([7, 5, 6, 7, 3])];
  assertAsWhole(() => gridSample(volumes, points));
});

test('the loss gives the bits of a whole call, reduced, broadcast or neither', () => {
  const [input, counts, row] = [noise([3, 1001, 333]), noise([3, 1001, 333], Uint8Array), noise([1, 1001, 333])];
  for (let at = 0; at < input.data.length; at += 5000) input.data[at] = 100;
  for (const reduction of ['none', 'mean', 'sum']) {
    assertAsWhole(() => poissonNllLoss(input, counts, new PoissonNLLLossOptions({ reduction, full: true })));
    assertAsWhole(() => new kernlet.PoissonNLLLoss({ reduction }).forward(input, counts));
    assertAsWhole(() => poissonNllLoss(input, row, { reduction }));
  }
});

test('joining gives the codes and the range of a whole call, along any dimension', () => {
  for (let dim = 0; dim < 4; dim++) {
    const values = [0, 1, 2].map((more) =>
      noise(
        [4, 91, 93, 45].map((size, at) => (at === dim ? size + more : size)),
        more ? Uint8Array : Uint8ClampedArray,
      ),
    );
    assertAsWhole(() => quantizedConcat(dim, values, [-1, 0, -3], [2, 5, 1]));
  }
});

test('a refusal gives the whole shapes', () => {
  const images = noise([8, 4, 200, 200]);
  refuses(() => gridSample(images, noise([8, 5, 5, 3])), /for input \[8, 4, 200, 200\], got \[8, 5, 5, 3\]/);
  refuses(() => gridSample(images, noise([4, 5, 5, 2])), /same batch size, got \[8, 4, 200, 200\] and \[4, 5, 5, 2\]/);
  refuses(() => adaptiveMaxPool2d({ ...images, shape: [2, 4, 4, 200, 200] }, 2), /\[2, 4, 4, 200, 200\]/);
});

test('data that is detached during the call is refused', () => {
  const images = noise([8, 4, 200, 200]);
  const options = {
    get outputSize() {
      structuredClone(images.data, { transfer: [images.data.buffer] });
      return 2;
    },
  };
  refuses(() => adaptiveMaxPool2d(images, options), /the data of input was detached or resized during the call/);
});

for (const threads of [1, 2]) {
  test(`the heap does not grow to hold the whole, on ${threads} threads`, async () => {
    const source = `
      import { adaptiveMaxPool2d, AdaptiveMaxPool2d, init, memory, PoissonNLLLoss } from 'kernlet';
      await init({ threads: ${threads} });
      const input = { data: new Float32Array(2 ** 24).fill(7, -1), shape: [4, 64, 256, 256] };
      const before = memory().heapBytes;
      const loss = new PoissonNLLLoss({ reduction: 'none' }).forward(input, input);
      const pooled = [adaptiveMaxPool2d(input, 128), new AdaptiveMaxPool2d(128).forward(input)];
      const values = [loss.data[0], ...pooled.map(({ data }) => data.at(-1))];
      console.log(JSON.stringify({ values, growth: memory().heapBytes - before }));`;
    assert.deepEqual(await inFreshProcess(source), { values: [1, 7, 7], growth: 0 });
  });
}
