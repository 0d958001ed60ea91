// Tensors and files as other libraries give them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { refuses } from './support.mjs';

await k.init();
const read = (input) => k.reshape(input, input.shape ?? input.dims);

test('a view is read by its strides and offset', () => {
  const data = Float32Array.of(0, 1, 2, 3, 4, 5);
  for (const [view, want] of [
    [{ shape: [3, 2], stride: [1, 3], offset: 0 }, [0, 3, 1, 4, 2, 5]],
    [{ shape: [2, 3], stride: [3, -1], offset: 2 }, [2, 1, 0, 5, 4, 3]],
    [{ shape: [2, 2], strides: [0, 2], offset: 1 }, [1, 3, 1, 3]],
    [{ shape: [1, 2], stride: [9, 1], offset: 3 }, [3, 4]],
    [{ shape: [2], offset: 4 }, [4, 5]],
    [{ shape: [], stride: [], offset: 5 }, [5]],
    [{ shape: [0, 2], stride: [2, 1], offset: 9 }, []],
    [{ shape: [2, 3], fortranOrder: true }, [0, 2, 4, 1, 3, 5]],
    [{ dims: [6], stride: () => [1] }, [...data]],
  ]) {
    for (const elements of [data, [...data], Int16Array.from(data), BigInt64Array.from(data, BigInt)]) {
      assert.deepEqual(Array.from(read({ data: elements, ...view }).data, Number), want);
    }
  }
  refuses(() => read({ data, shape: [2, 3], strides: [12, 4] }), /counts of elements reach outside its 6/);
  refuses(() => read({ data, shape: [2], stride: [-1] }), /reach outside/);
  refuses(() => read({ data, shape: [2, 3], stride: [3] }), /strides of input to be 2 integers/);
  refuses(() => read({ data, shape: [2], offset: 0.5 }), /offset of input/);
});

test("onnxruntime-web's narrow types are widened", () => {
  const halves = Uint16Array.of(0x3c00, 0xc500, 0x7bff, 0x0001, 0x8000, 0xfc00, 0x7e00);
  for (const [type, data, want] of [
    ['float16', halves, Float32Array.of(1, -5, 65504, 2 ** -24, -0, -Infinity, NaN)],
    ['bool', Uint8Array.of(0, 1), Uint8Array.of(0, 1)],
    ['int8', Int8Array.of(-128, 127), Int32Array.of(-128, 127)],
    ['int16', Int16Array.of(-32768), Int32Array.of(-32768)],
    ['uint16', Uint16Array.of(65535), Int32Array.of(65535)],
    ['uint32', Uint32Array.of(2 ** 32 - 1), BigInt64Array.of(2n ** 32n - 1n)],
    ['uint64', BigUint64Array.of(2n ** 63n - 1n), BigInt64Array.of(2n ** 63n - 1n)],
  ]) {
    assert.deepEqual(read({ type, data, dims: [data.length] }).data, want);
    if (type !== 'float16') assert.deepEqual(k.tensor(data).data, want);
  }
  refuses(() => read({ type: 'uint64', data: BigUint64Array.of(2n ** 63n), dims: [1] }), /does not fit int64/);
  refuses(() => read({ type: 'bfloat16', data: halves, dims: [7] }), /"bfloat16"/);
});

test('a download that went wrong is named', () => {
  for (const reader of [k.readNpy, k.readSafetensors]) {
    for (const page of ['<!DOCTYPE html><html>', '\ufeff\r\n  <html lang="en">']) {
      refuses(() => reader(Buffer.from(page)), /looks like a web page/);
    }
    refuses(() => reader(Buffer.from('version https://git-lfs.github.com/spec/v1\n')), /Git LFS pointer/);
  }
});

test('an image of two channels is named', () => {
  refuses(() => k.fromImageData({ data: new Uint8Array(12), width: 3, height: 2 }), /1, 3 or 4 channels, got 2/);
});
