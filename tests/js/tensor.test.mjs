import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { adaptiveMaxPool2d, init, pin, scope, Tensor, tensor } from 'kernlet';
import { counting, refuses } from './support.mjs';

await init();
const largest = (input) => adaptiveMaxPool2d(input, 1).item();

test('a typed array gives the dtype, and is not copied', () => {
  const arrays = {
    float32: Float32Array,
    float64: Float64Array,
    int64: BigInt64Array,
    int32: Int32Array,
    uint8: Uint8Array,
  };
  for (const [dtype, Data] of Object.entries(arrays)) {
    const data = new Data(6);
    const made = tensor(data, [2, 3]);
    assert.ok(made instanceof Tensor);
    assert.deepEqual({ ...made }, { data, shape: [2, 3], dtype });
    assert.equal(made.data, data);
  }
  assert.deepEqual(tensor(new Uint8ClampedArray([1, 2])).data, new Uint8Array([1, 2]));
});

test('nested arrays give float32, or the dtype asked for', () => {
  assert.deepEqual({ ...tensor([[1, 2, 3]]) }, { data: new Float32Array([1, 2, 3]), shape: [1, 3], dtype: 'float32' });
  assert.deepEqual(tensor(7).shape, []);
  assert.deepEqual(tensor([[], []]).shape, [2, 0]);
  assert.deepEqual(tensor([1, 2, 3, 4], [2, 2]).toArray(), [
    [1, 2],
    [3, 4],
  ]);
  assert.deepEqual(tensor([1, 2n ** 62n], { dtype: 'int64' }).data, new BigInt64Array([1n, 2n ** 62n]));
  assert.deepEqual(tensor([0.1], [1, 1], { dtype: 'float64' }).toArray(), [[0.1]]);
});

test('values that do not make a tensor are refused', () => {
  const endless = [];
  endless.push(endless);
  refuses(() => tensor([[1, 2], [3]]), 'tensor: expected every array of dimension 1 to have 2 items, got [3]');
  refuses(() => tensor([1, '2']), 'tensor: expected element 1 to be a number, got "2"');
  refuses(() => tensor([1, 2, 3], [2, 2]), 'tensor: the shape of the tensor, [2, 2], needs 4 elements, got 3');
  refuses(() => tensor([1], [-1]), /integers, 0 or more, got \[-1\]/);
  refuses(() => tensor(new DataView(new ArrayBuffer(2))), /got a DataView/);
  refuses(() => tensor([256], { dtype: 'uint8' }), 'tensor: element 0, 256, does not fit uint8');
  refuses(() => tensor([0.5], { dtype: 'int64' }), /does not fit int64/);
  refuses(() => tensor(new Int32Array(1), { dtype: 'float32' }), /to\('float32'\)/);
  refuses(() => tensor([1], { dtpe: 'uint8' }), /did you mean "dtype"/);
  refuses(() => tensor(endless), /nested too deeply/);
});

test('toArray, item and to', () => {
  assert.deepEqual(tensor(new BigInt64Array([1n, -2n]), [2, 1]).toArray(), [[1], [-2]]);
  assert.equal(tensor(3).toArray(), 3);
  assert.equal(tensor([[5]]).item(), 5);
  refuses(() => tensor([1, 2]).item(), 'item: expected a tensor of one element, got [2]');
  refuses(() => tensor([], [2 ** 40, 0]).toArray(), /use data instead/);
  assert.deepEqual(tensor([1.9, -1.9]).to('int32').data, new Int32Array([1, -1]));
  refuses(() => tensor([1]).to('float16'), /^to: expected dtype to be "float32", .* or "bool", got "float16"$/);
});

test('toString and inspection are readable, and short for a large tensor', () => {
  const small = tensor([
    [0.1, 2],
    [NaN, -Infinity],
  ]);
  assert.equal(String(small), 'tensor([[0.1, 2],\n        [NaN, -Infinity]], shape=[2, 2], dtype=float32)');
  assert.equal(inspect(small), String(small));
  assert.equal(String(counting(1000)), 'tensor([0, 1, 2, ..., 997, 998, 999], shape=[1000], dtype=float32)');
  const gone = pin(small);
  gone.dispose();
  assert.equal(inspect(gone), 'tensor(<disposed>, shape=[2, 2], dtype=float32)');
});

test('results survive postMessage, and the clone is an input', () => {
  const result = adaptiveMaxPool2d(counting(1, 2, 2), 1);
  const clone = structuredClone(result, { transfer: [result.data.buffer] });
  assert.deepEqual(clone, { data: new Float32Array([3]), shape: [1, 1, 1], dtype: 'float32' });
  assert.equal(largest(clone), 3);
  refuses(() => largest(result), /was its buffer transferred/);
  scope(() => assert.deepEqual(structuredClone(adaptiveMaxPool2d(clone, 1)), clone));
});

test('tensors of other libraries, realms and buffers are inputs', () => {
  const data = new Float32Array([9, 1, 4, 2, 9]).subarray(1, 4);
  const shared = new Float32Array(new SharedArrayBuffer(12));
  shared.set(data);
  assert.equal(largest({ data, shape: [1, 1, 3] }), 4);
  assert.equal(largest({ data: shared, shape: [1, 1, 3] }), 4);
  assert.equal(largest({ data: [1, 4, 2], shape: [1, 1, 3] }), 4);
  assert.equal(largest({ data, dims: [1, 1, 3], type: 'float32' }), 4);
  assert.equal(largest(runInNewContext('({ data: new Float32Array([1, 4]), shape: [1, 1, 2] })')), 4);
  assert.equal(largest(new Proxy(tensor(data, [1, 1, 3]), {})), 4);
  refuses(() => largest({ data: new Uint8Array(1), dims: [1, 1, 1], type: 'int4' }), /got "int4"/);
  refuses(() => scope(() => largest(new Proxy(adaptiveMaxPool2d(counting(1, 1, 3), 1), {}))), /got a proxy of one/);
  refuses(() => largest(data), /expected input to be a tensor, .* got a Float32Array$/);
  refuses(() => largest([[[1]]]), /expected input to be a tensor, from tensor\(values, shape\)/);
});

test('a tensor converts to text, but not to a number', () => {
  const loss = tensor([2]);
  refuses(() => loss < 5, /use item\(\)/);
  assert.equal(`${loss}`, 'tensor([2], shape=[1], dtype=float32)');
});
