import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as kernlet from 'kernlet';
import { dataFiles, readCases } from '../golden/files.mjs';
import { replay } from '../golden/replay.mjs';

await kernlet.init();

for (const name of dataFiles()) {
  test(`golden data: ${name}`, () => {
    const cases = readCases(name);
    assert.notEqual(cases.length, 0);
    assert.deepEqual(replay(kernlet, cases).failures, []);
    assert.equal(kernlet.memory().tensors, 0);
  });
}

test('the replay notices each way of being wrong', () => {
  const row = (...values) => ({ data: Float32Array.from(values), shape: [1, 1, values.length], dtype: 'float32' });
  const right = row(2, 0, Infinity);
  const copy = { call: 'adaptiveMaxPool2d', name: 'copy', args: [right, [null, null]], result: right, tolerance: 0.01 };
  const failures = (change) => replay(kernlet, [{ ...copy, ...change }]).failures.length;
  assert.equal(failures({ result: row(2.01, -0, Infinity) }), 0);
  assert.equal(failures({ result: row(2.1, 0, Infinity) }), 1);
  assert.equal(failures({ result: row(2, -0, Infinity), tolerance: 0 }), 1);
  assert.equal(failures({ result: row(2, NaN, Infinity) }), 1);
  assert.equal(failures({ result: row(2, 0, -Infinity) }), 1);
  assert.equal(failures({ result: { ...right, shape: [1, 3] } }), 1);
  assert.equal(failures({ result: { ...right, dtype: 'float64' } }), 1);
  assert.equal(failures({ result: { output: right } }), 1);
  assert.equal(failures({ refused: true }), 1);
  assert.equal(failures({ refused: true, call: 'noSuchFunction' }), 1);
});
