// The values are checked by golden.test.mjs. This is about the forms that JavaScript adds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { counting, refuses } from './support.mjs';

await k.init();
const x = counting(1, 1, 2, 2);

test('options may be a builder, a plain object or the one value', () => {
  for (const options of [2, [2, 2], { kernelSize: 2 }, new k.MaxPool2dFuncOptions(2).ceilMode(true)]) {
    assert.equal(k.maxPool2d(x, options).item(), 3);
  }
  assert.equal(k.adaptiveAvgPool2d(x, 1).item(), 1.5);
  assert.equal(k.leakyRelu(k.tensor(-2), 0.5).item(), -1);
  assert.equal(k.zeros([1], 'int32').dtype, 'int32');
  const biased = new k.Conv2dFuncOptions().bias(k.tensor([10]));
  assert.equal(k.conv2d(x, x, biased).item(), 24);
  const resize = new k.InterpolateFuncOptions().scaleFactor([1.5, 2]).mode('nearest-exact');
  assert.deepEqual([resize.scaleFactor(), resize.size(), resize.alignCorners()], [[1.5, 2], null, null]);
  assert.deepEqual(k.interpolate(x, resize).shape, [1, 1, 3, 4]);
});

test('numbers go on either side, and anything else is named', () => {
  assert.deepEqual(k.div(6, k.tensor([2, 3])).toArray(), [3, 2]);
  assert.equal(k.add(k.tensor([1], { dtype: 'int64' }), 2n).item(), 3);
  assert.equal(k.mul(2, 4).item(), 8);
  refuses(() => k.add(x, [1]), /^add: expected other to be a tensor or a number/);
  refuses(() => k.div(x.to('uint8'), 255), /to\('float32'\)/);
});

test('dim defaults to 0 in cat, and to all the elements in argmax', () => {
  assert.deepEqual(k.cat([x, x]).shape, [2, 1, 2, 2]);
  assert.equal(k.argmax(x).toArray(), 3);
});

test('a keyword argument where a number goes is told the fix', () => {
  refuses(() => k.cat([x, x], { dim: 1 }), /^cat: expected dim to be an integer, got .*; pass the value itself$/);
  refuses(() => k.clamp(x, { min: 0 }), /^clamp: expected min to be a number, got .*; pass the value itself$/);
});

test('too many tensors are told the limit', () => {
  refuses(() => k.cat(Array(2 ** 20 + 1).fill(x)), /past the limit of 1048576 items in one call$/);
});

test('a reshaped tensor keeps its values when its source is written or freed', () => {
  const source = k.pin(x);
  const flat = k.scope(() => {
    const view = k.reshape(source, [-1]);
    source.write([9, 9, 9, 9]).dispose();
    return view;
  });
  assert.deepEqual(flat.toArray(), [0, 1, 2, 3]);
  assert.equal(k.memory().tensors, 0);
});

test('randn repeats only for a seed', () => {
  assert.deepEqual(k.randn([5], { seed: 3 }).data, k.randn([5], { seed: 3 }).data);
  assert.notDeepEqual(k.randn([5]).data, k.randn([5]).data);
});

test('a pixel matrix moves pixels the way it reads', () => {
  const oneRight = k.tensor([1, 0, 1, 0, 1, 0], [2, 3]);
  const theta = k.thetaFromPixelMatrix(oneRight, [2, 2], [2, 3]);
  const moved = k.gridSample(x, k.affineGrid(theta, [1, 1, 2, 3]), { mode: 'nearest' });
  assert.deepEqual([...moved.data], [0, 0, 1, 0, 2, 3]);
});
