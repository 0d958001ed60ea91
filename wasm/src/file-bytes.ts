import { refuseValue, tagOf } from './error.js';
import type { TensorLike } from './tensor.js';

/** The contents of a file: what `arrayBuffer()` or Node's `readFile` gives. */
export type FileBytes = ArrayBufferLike | ArrayBufferView;

/** @internal The same bytes as a uint8 tensor, with no copy. */
export function asByteTensor(caller: string, bytes: FileBytes): TensorLike {
  const isView = ArrayBuffer.isView(bytes);
  if (!isView && !tagOf(Object(bytes) as object).endsWith('ArrayBuffer')) {
    refuseValue(caller, 'bytes', 'an ArrayBuffer or a Uint8Array', bytes);
  }
  try {
    const data = isView ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength) : new Uint8Array(bytes);
    return { data, shape: [data.length] };
  } catch {
    return refuseValue(caller, 'bytes', 'a buffer that has not been transferred', bytes);
  }
}
