import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { KernletError, tensor } from 'kernlet';

/** Asserts that `body` throws a KernletError whose message is, or matches, `message`. */
export function refuses(body, message) {
  assert.throws(body, (error) => {
    assert.ok(error instanceof KernletError, `expected a KernletError, got ${error?.stack}`);
    if (typeof message === 'string') assert.equal(error.message, message);
    else assert.match(error.message, message);
    return true;
  });
}

/** 0, 1, 2, ... in the given shape. */
export function counting(...shape) {
  const length = shape.reduce((count, size) => count * size, 1);
  return tensor(
    Float32Array.from({ length }, (_, index) => index),
    shape,
  );
}

/** Runs an ES module in a Node process of its own, which must exit by itself, and parses the JSON that it prints. */
export async function inFreshProcess(source, flags = []) {
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  const args = [...flags, '--input-type=module', '--eval', source];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd, timeout: 300_000 });
  return JSON.parse(stdout);
}
