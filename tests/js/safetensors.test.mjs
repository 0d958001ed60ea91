import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { init, memory, readSafetensors, scope } from 'kernlet';
import { refuses } from './support.mjs';

await init();

const read = (name) => readFileSync(new URL(`../golden/safetensors/${name}`, import.meta.url));
const model = read('model.safetensors');

function fileOf(header, data = []) {
  const text = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(text.length);
  return Buffer.concat([length, text, Buffer.from(data)]);
}

const entry = (dtype, shape, begin, end) => ({ dtype, shape, data_offsets: [begin, end] });

for (const [name, expected] of Object.entries(JSON.parse(read('expected.json')))) {
  test(`reads what the safetensors package wrote: ${name}`, () => {
    const { tensors, metadata } = readSafetensors(read(name));
    const described = Object.entries(tensors).map(([key, { dtype, shape, data }]) => [
      key,
      { dtype, shape, sha256: createHash('sha256').update(data).digest('hex') },
    ]);
    assert.deepEqual({ tensors: Object.fromEntries(described), metadata }, expected);
    assert.equal(Object.getPrototypeOf(tensors), Object.prototype);
    assert.equal(memory().tensors, 0);
  });
}

test('takes a buffer, or a view at any offset', () => {
  const shifted = new Uint8Array(model.length + 5);
  shifted.set(model, 3);
  for (const bytes of [new Uint8Array(model).buffer, new DataView(shifted.buffer, 3, model.length)]) {
    assert.equal(readSafetensors(bytes).tensors['1.num_batches_tracked'].item(), 1);
  }
  refuses(() => readSafetensors('model.safetensors'), /^readSafetensors: expected bytes/);
});

test('a scope can return the tensors', () => {
  assert.equal(scope(() => readSafetensors(model)).tensors['0.weight'].data.length, 54);
  assert.equal(memory().tensors, 0);
});

test('reads JSON as other writers set it out', () => {
  const header = `{ "__metadata__" : null,\n "\\u00e9\\uD83D\\ude42\\/" : { "data_offsets": [ 0, 2 ], "shape": [ ], "dtype": "F16" } } `;
  const { tensors, metadata } = readSafetensors(fileOf(header, [0x01, 0x7e]));
  assert.deepEqual(metadata, {});
  assert.equal(tensors['é🙂/'].item(), NaN);
});

test('widens every byte of each 8-bit float as PyTorch does', () => {
  const { written, ...values } = readSafetensors(read('float8.safetensors')).tensors;
  assert.deepEqual(written.toArray(), values.F8_E4M3.toArray());
  assert.equal(Object.keys(values).length, 5);
  for (const [dtype, want] of Object.entries(values)) {
    const file = fileOf({ a: entry(dtype, [256], 0, 256) }, [...Array(256).keys()]);
    assert.deepEqual(readSafetensors(file).tensors.a.toArray(), want.toArray(), dtype);
  }
});

test('skips the keys of an entry that it does not know', () => {
  const more = { note: 'a "b"', scale: -1.5e-3, tags: [true, null, { deep: [] }, {}] };
  assert.equal(
    readSafetensors(fileOf({ a: { first: 1, ...entry('U8', [], 0, 1), ...more } }, [7])).tensors.a.item(),
    7,
  );
  refuses(() => readSafetensors(fileOf(`{"a":{"b":${'['.repeat(10_000)}`)), /less nesting/);
  refuses(() => readSafetensors(fileOf('{"a":{"b":}}')), /expected a value/);
});

test('a file cut short anywhere is refused', () => {
  for (let length = 0; length < model.length; length++) {
    refuses(() => readSafetensors(model.subarray(0, length)), /^readSafetensors: .*(cut short|got only)/);
  }
});

const byte = entry('U8', [1], 0, 1);
for (const [name, bytes, message] of [
  ['a dtype that Kernlet lacks', fileOf({ w: entry('C64', [], 0, 8) }), /tensor "w" has dtype "C64"/],
  ['a zip archive', Buffer.from('PK\x03\x04\0\0\x08\x08\0\0'), /zip archive/],
  ['an error page', Buffer.from('<!doctype html>'), /web page/],
  ['a Git LFS pointer', Buffer.from('version https://git-lfs'), /Git LFS/],
  ['a header beyond the limit', Buffer.of(1, 0xe1, 0xf5, 5, 0, 0, 0, 0, 0x7b), /at most 100000000 bytes/],
  ['bytes left over', fileOf({ a: byte }, [1, 2]), /too long/],
  ['overlapping tensors', fileOf({ a: byte, b: byte }, [1]), /"b" to start at byte 1/],
  ['a gap', fileOf({ a: entry('U8', [1], 1, 2) }, [1, 2]), /"a" to start at byte 0/],
  ['offsets out of order', fileOf({ a: entry('U8', [1], 1, 0) }, [1]), /"data_offsets" in order/],
  ['a missing field', fileOf({ a: { dtype: 'U8' } }), /tensor "a" to have/],
  ['a shape unlike its bytes', fileOf({ a_b: entry('F32', [2], 0, 1) }, [1]), /"a_b": expected 8 bytes/],
  ['a shape that overflows', fileOf({ a: entry('U8', [2 ** 32, 2 ** 32], 0, 0) }), /too large/],
  ['a negative size', fileOf({ a: entry('U8', [-1], 0, 0) }), /whole number/],
  ['a size beyond 64 bits', fileOf({ a: entry('U8', [1e20], 0, 0) }), /smaller number/],
  ['too many dimensions', fileOf({ a: entry('U8', Array(17).fill(1), 0, 1) }, [1]), /at most 16 dimensions/],
  ['uint64 beyond int64', fileOf({ a: entry('U64', [], 0, 8) }, Array(8).fill(255)), /does not fit int64/],
  ['a repeated name', fileOf(`{"a":${JSON.stringify(byte)},"a":{}}`, [1]), /"a" twice/],
  ['metadata that is not text', fileOf({ __metadata__: { a: 1 } }), /expected a string/],
  ['half a surrogate pair', fileOf('{"\\ud83d":{}}'), /Unicode/],
  ['bytes that are not UTF-8', fileOf('{"ab":{}}').fill(0xc0, 10, 11), /UTF-8/],
  ['an unfinished string', fileOf('{"a'), /damaged/],
  ['text after the header', fileOf('{}x'), /expected the end/],
]) {
  test(`refuses ${name}`, () => {
    refuses(() => readSafetensors(bytes), message);
    assert.equal(memory().tensors, 0);
  });
}
