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

test('every function whose first argument is a tensor is a method too', () => {
  assert.deepEqual(x.sub(1).div(2).flatten().toArray(), [-0.5, 0, 0.5, 1]);
  assert.deepEqual(x.where(x.gt(1), -1).flatten().toArray(), [-1, -1, 2, 3]);
  assert.equal(x.conv2d(x).item(), 14);
  assert.deepEqual([x.numel(), x.dim(), x.size(-1), x.size()], [4, 4, 2, [1, 1, 2, 2]]);
  refuses(() => x.size(4), 'size: shape [1, 1, 2, 2] has no dimension 4');
  refuses(() => x.unsqueeze(9), /^unsqueeze: /);
  const copy = x.clone();
  copy.data[0] = 9;
  assert.equal(x.data[0], 0);
});

test('the options may take the place of an argument that is left out', () => {
  assert.deepEqual(x.sum({ keepdim: true }).shape, [1, 1, 1, 1]);
  assert.deepEqual(k.arange(3, { dtype: 'int64' }).data, new BigInt64Array([0n, 1n, 2n]));
  assert.deepEqual(k.eye(2, new k.TensorOptions('uint8')).data, new Uint8Array([1, 0, 0, 1]));
  refuses(() => k.arange(3, { dtype: 'int64' }, 2), /to be the last argument/);
  refuses(() => x.sum({ dim: 1 }), /unknown option "dim"/);
});

test('a bool holds 0 or 1, however it was made', () => {
  const bytes = new Uint8Array([0, 7, 255]);
  const masks = [
    k.tensor([false, true, true]),
    k.tensor([0, 2, -1], { dtype: 'bool' }),
    k.tensor(bytes, { dtype: 'bool' }),
    { data: bytes, dims: [3], type: 'bool' },
    k.pin(k.zeros([3], 'bool')).write(bytes),
  ];
  for (const mask of masks) {
    assert.equal(k.sum(mask).item(), 2);
    assert.equal(k.logicalNot(mask).dtype, 'bool');
    assert.deepEqual(k.eq(mask, true).data, new Uint8Array([0, 1, 1]));
  }
  masks.at(-1).dispose();
  assert.equal(k.sum(structuredClone(masks[0])).dtype, 'int64');
});
