import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

export const read = (file) => readFileSync(new URL(file, import.meta.url));

export function assertNear(actual, expected, tolerance) {
  assert.equal(actual.length, expected.length);
  const error = Math.max(...Array.from(expected, (value, index) => Math.abs(actual[index] - value)));
  assert.ok(error <= tolerance, `the largest error is ${error}`);
}

export function assertMatches(actual, expected, tolerance = 0) {
  assert.deepEqual(actual.shape, expected.shape);
  assertNear(actual.data, expected.data, tolerance);
}
