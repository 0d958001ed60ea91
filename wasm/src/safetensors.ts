import { call } from './call.js';
import { asByteTensor, type FileBytes } from './file-bytes.js';
import type { Tensor } from './tensor.js';

/** What a `.safetensors` file holds. */
export interface Safetensors {
  /** By their names in the state dict. */
  tensors: Record<string, Tensor>;
  metadata: Record<string, string>;
}

/**
 * Reads a whole `.safetensors` file. F16 and BF16 become float32; BOOL uint8; I8, I16 and U16 int32; U32 and U64 int64.
 * @example const { tensors } = readSafetensors(await (await fetch('model.safetensors')).arrayBuffer());
 */
export function readSafetensors(bytes: FileBytes): Safetensors {
  const { tensors, metadata } = call<{ tensors: [string, Tensor][]; metadata: [string, string][] }>('readSafetensors', {
    bytes: asByteTensor('readSafetensors', bytes),
  });
  return { tensors: Object.fromEntries(tensors), metadata: Object.fromEntries(metadata) };
}
