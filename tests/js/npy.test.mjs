import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { init, KernletError, memory, readNpy, scope, tensor, writeNpy } from 'kernlet';

await init();

const files = JSON.parse(readFileSync(new URL('../golden/npy/files.json', import.meta.url), 'utf8'));
const bytesOf = (base64) => Buffer.from(base64, 'base64');
const refusal = (pattern) => (error) => error instanceof KernletError && pattern.test(error.message);

/** A version 1 file with this header. */
function withHeader(header, data = []) {
  return Buffer.concat([
    Buffer.from('\x93NUMPY\x01\x00', 'latin1'),
    Buffer.of(header.length, 0),
    Buffer.from(header),
    Buffer.from(data),
  ]);
}

for (const { name, file, dtype, shape, data, written, refused } of files) {
  if (refused) {
    test(`readNpy names the dtype it refuses: ${name}`, () => {
      assert.throws(() => readNpy(bytesOf(file)), refusal(new RegExp(`^readNpy: .*\\b${refused}\\b`)));
    });
    continue;
  }
  test(`readNpy opens NumPy's file, and writeNpy gives NumPy's bytes: ${name}`, () => {
    const array = readNpy(bytesOf(file));
    assert.deepEqual([array.dtype, array.shape], [dtype, shape]);
    assert.deepEqual(Buffer.from(array.data.buffer), bytesOf(data));
    assert.deepEqual(Buffer.from(writeNpy(array)), bytesOf(written));
  });
}

test('every float16 is widened exactly', () => {
  const bits = Uint16Array.from({ length: 65536 }, (_, index) => index);
  const { data } = readNpy(withHeader("{'descr':'<f2','fortran_order':False,'shape':(65536,)}", bits.buffer));
  for (const half of bits) {
    const [exponent, fraction] = [(half >> 10) & 31, (half & 1023) / 1024];
    const finite = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
    const size = exponent < 31 ? finite : fraction === 0 ? Infinity : NaN;
    assert.equal(data[half], half >> 15 ? -size : size);
  }
});

test("other writers' headers open: any key order, double quotes, Python 2's long sizes", () => {
  const file = withHeader('{ "shape" : ( 1L , 2L ), "fortran_order": False, "descr": "u1" }', [7, 9]);
  assert.deepEqual(readNpy(file).toArray(), [[7, 9]]);
});

test('an ArrayBuffer and a view at an odd offset both open', () => {
  const file = writeNpy(tensor([1.5, -2]));
  const shifted = new Uint8Array(file.length + 3);
  shifted.set(file, 3);
  for (const bytes of [file.buffer, shifted.subarray(3), new DataView(shifted.buffer, 3)]) {
    assert.deepEqual(readNpy(bytes).toArray(), [1.5, -2]);
  }
});

test('the bytes that writeNpy gives outlive a scope', () => {
  let file;
  scope(() => void (file = writeNpy(tensor([3]).to('int32'))));
  assert.deepEqual(readNpy(file).data, Int32Array.of(3));
});

test('a file cut at any byte is refused', () => {
  const file = writeNpy(tensor([1, 2, 3]));
  for (let length = 0; length < file.length; length++) {
    assert.throws(() => readNpy(file.subarray(0, length)), refusal(length < 6 ? /a \.npy file/ : /cut short/));
  }
  assert.equal(memory().tensors, 0);
});

test('damaged files and wrong arguments name their fault', () => {
  const shaped = (shape) => withHeader(`{'descr': '<f4', 'fortran_order': False, 'shape': ${shape}}`);
  const transferred = new ArrayBuffer(8);
  structuredClone(transferred, { transfer: [transferred] });
  const cases = [
    [Buffer.from('PK\x03\x04'), /zip archive/],
    [Buffer.from('\x93NUMPY\x04\x00\x00\x00', 'latin1'), /version 1, 2 or 3, got 4/],
    [Buffer.from('\x93NUMPY\x02\x00\xff\xff\xff\xff', 'latin1'), /header of at most 1048576 bytes/],
    [withHeader("{'descr': '<f4'}"), /all of NumPy's three keys/],
    [withHeader("{'descr': '<f4"), /header is damaged/],
    [shaped('(-1,)'), /expected a size/],
    [shaped('(99999999999999999999,)'), /fits in 64 bits/],
    [shaped('(4294967296, 4294967296)'), /4294967296/],
    [shaped('(100000000,)'), /cut short/],
    [shaped(`(${'1,'.repeat(17)})`), /at most 16 dimensions/],
    ['weights.npy', /an ArrayBuffer or a Uint8Array/],
    [undefined, /an ArrayBuffer or a Uint8Array/],
    [transferred, /transferred/],
  ];
  for (const [bytes, message] of cases) assert.throws(() => readNpy(bytes), refusal(message), String(message));
});
