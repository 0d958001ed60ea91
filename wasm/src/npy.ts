import { call, callPlain } from './call.js';
import { asByteTensor, type FileBytes } from './file-bytes.js';
import type { Tensor, TensorLike } from './tensor.js';

export type { FileBytes };

/**
 * Opens what `np.save` writes: format versions 1 to 3, in C or Fortran order and either byte order.
 * float16 becomes float32; bool becomes uint8; int8, int16 and uint16 become int32; uint32 and uint64 become int64.
 * @example readNpy(await (await fetch('weights.npy')).arrayBuffer())
 */
export function readNpy(bytes: FileBytes): Tensor {
  return call('readNpy', { bytes: asByteTensor('readNpy', bytes) });
}

/** The bytes of a .npy file that `np.load` reads. */
export function writeNpy(input: TensorLike): Uint8Array<ArrayBuffer> {
  return (callPlain('writeNpy', { input }) as Tensor<'uint8'>).data as Uint8Array<ArrayBuffer>;
}
