/* eslint @typescript-eslint/no-require-imports: off -- Jest's default mode is CommonJS. */
const { readFileSync, writeFileSync } = require('node:fs');
const { runInThisContext } = require('node:vm');
const { beforeAll, expect, test } = require('@jest/globals');
const k = require('kernlet');

beforeAll(() => k.init());

test("a result is made of the test's own arrays", () => {
  const pooled = k.adaptiveMaxPool2d(k.tensor([1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 4]), [1, 2]);
  expect(pooled.data).toStrictEqual(new Float32Array([6, 8]));
  expect(pooled.shape).toEqual([1, 1, 2]);
});

test('a refusal is an Error', () => {
  expect(() => k.gridSample(k.zeros([1]), k.zeros([1]), { mode: 'linear' })).toThrow(k.KernletError);
});

// Jest runs a test in a realm of its own, while Node's modules make their values in the outer one.
test("arrays from Node's realm are inputs", () => {
  const data = runInThisContext('new Float32Array([1, 5, 2])');
  expect(data).not.toBeInstanceOf(Float32Array);
  expect(k.adaptiveMaxPool2d({ data, shape: [1, 1, 3] }, 1).item()).toBe(5);
  expect(k.adaptiveMaxPool2d(k.tensor(data, [1, 1, 3]), 1).item()).toBe(5);

  const pixels = runInThisContext('new Uint8ClampedArray([255, 0, 0, 255])');
  expect([...k.fromImageData({ data: pixels, width: 1, height: 1 }).data]).toEqual([1, 0, 0]);
  expect(k.add(k.tensor(pixels), 0).toArray()).toEqual([255, 0, 0, 255]);
});

test("a file's bytes are an input", () => {
  writeFileSync('values.npy', k.writeNpy(k.tensor([1.5, -2])));
  expect(k.readNpy(readFileSync('values.npy')).toArray()).toEqual([1.5, -2]);
});

test('the subpath loads', () => {
  expect(require('kernlet/trace').traceGridSample).toBeInstanceOf(Function);
});
