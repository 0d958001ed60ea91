// Each loop is synchronous, so no finalizer can run during it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { convTranspose2d, ConvTranspose2dFuncOptions, init, memory, tensor } from 'kernlet';

await init();
const CALLS = 100_000;
const x = tensor([2], [1, 1, 1, 1]);
const bias = tensor([1]);

function repeat(body) {
  const before = memory().heapBytes;
  for (let index = 0; index < CALLS; index++) body(index);
  assert.equal(memory().tensors, 0);
  // The heap starts with room to spare, which a leak of 200 bytes a call would use up.
  assert.equal(memory().heapBytes, before);
  assert.equal(convTranspose2d(x, x, { bias }).item(), 5);
}

test('100,000 refused calls leave the library as it was', () => {
  const refused = [{ bias, stride: 0 }, { bias, strid: 1 }, { stride: 1.5 }, { bias: tensor([1, 2]) }];
  repeat((index) => assert.throws(() => convTranspose2d(x, x, refused[index % 4]), { name: 'KernletError' }));
});

test('so do 100,000 calls with an inline builder that holds a bias', () => {
  repeat(() => assert.equal(convTranspose2d(x, x, new ConvTranspose2dFuncOptions().bias(bias).stride(2)).item(), 5));
});

test("so do 100,000 of the caller's own exceptions", () => {
  const mine = new Error('mine');
  const options = {
    bias,
    get stride() {
      throw mine;
    },
  };
  repeat(() =>
    assert.throws(
      () => convTranspose2d(x, x, options),
      (error) => error === mine,
    ),
  );
});
