// The values are in the goldens; these are the ways of calling.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import * as k from 'kernlet';

await k.init();

const x = k.tensor([[[[1, 2, 3]]]]);
const weight = k.tensor([[[[1, 10]]]]);
const grads = k.tensor([[[[1, 2, 3, 4, 5, 6]]]]);
const refusal = (message) => ({ name: 'KernletError', message });

test('gradients are keyed by the forward tensors', () => {
  const all = k.convTranspose2dBackward(grads, x, weight, { stride: [1, 2], bias: k.tensor([0]) });
  assert.deepEqual(
    Object.entries(all).map(([name, { data }]) => [name, ...data]),
    [
      ['input', 21, 43, 65],
      ['weight', 22, 28],
      ['bias', 21],
    ],
  );
  assert.deepEqual(Object.keys(k.convTranspose2dBackward(grads, x, weight, { stride: [1, 2] })), ['input', 'weight']);
});

test('`only` shares a plain object, or follows any form of options', () => {
  const keys = (...rest) => Object.keys(k.convTranspose2dBackward(grads, x, weight, ...rest));
  const options = Object.freeze({ stride: [1, 2], only: ['weight'] });
  assert.deepEqual(keys(options), ['weight']);
  assert.deepEqual(keys(Object.create(options)), ['weight']);
  assert.deepEqual(keys({ stride: [1, 2] }, { only: ['bias', 'input'] }), ['input', 'bias']);
  assert.deepEqual(keys(new k.ConvTranspose2dFuncOptions().stride([1, 2]), { only: ['input'] }), ['input']);
  assert.deepEqual(keys({ ...options, only: [] }), []);
  assert.deepEqual(keys({ ...options, only: undefined }), ['input', 'weight']);
  const { input } = k.adaptiveMaxPool2dBackward(k.tensor([[[[7]]]]), x, [1, 1], { only: ['input'] });
  assert.deepEqual([...input.data], [0, 0, 7]);
});

test('a wrong `only` is named', () => {
  const attempt = (selection) => () => k.convTranspose2dBackward(grads, x, weight, { stride: [1, 2] }, selection);
  assert.throws(attempt({ only: ['grid'] }), refusal(/^convTranspose2dBackward: .*input, weight, bias, got grid/));
  assert.throws(attempt({ only: 'input' }), refusal(/only to be an array of names/));
  assert.throws(attempt({ onyl: ['input'] }), refusal(/did you mean "only"/));
  assert.throws(attempt(['input']), refusal(/a plain object/));
  assert.throws(
    () => k.convTranspose2dBackward(x, x, weight),
    refusal(/gradOutput .*\[1, 1, 1, 4\], got \[1, 1, 1, 3\]/),
  );
});

test("a number stands for a reduced loss's gradient", () => {
  for (const dtype of ['float32', 'float64']) {
    const { input } = k.poissonNllLossBackward(2, k.tensor([0, 0]).to(dtype), k.tensor([3, 5]).to('int32'));
    assert.equal(input.dtype, dtype);
    assert.deepEqual([...input.data], [-2, -4]);
  }
  assert.throws(() => k.poissonNllLossBackward(1, x, x, { reduction: 'none' }), refusal(/shape/));
});

test('a scope frees the gradients that it does not return', () => {
  const kept = k.scope(() => k.convTranspose2dBackward(grads, x, weight, { stride: [1, 2] }).weight);
  assert.deepEqual([...kept.data], [22, 28]);
  assert.equal(k.memory().tensors, 0);
});
