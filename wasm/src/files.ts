import { ownArguments } from './arguments.js';
import { call } from './call/call.js';
import { refuseValue, tagOf } from './error.js';
import type { Tensor, TensorLike } from './tensor/tensor.js';

/** The contents of a file: what `arrayBuffer()` or Node's `readFile` gives. */
export type FileBytes = ArrayBufferLike | ArrayBufferView;

/** What a `.safetensors` file holds. */
export interface Safetensors {
  /** By their names in the state dict. */
  tensors: Record<string, Tensor>;
  metadata: Record<string, string>;
}

/** What `torch.save` wrote, under dotted keys: `{"model": {"fc.bias": b}, "lr": [0.1]}` has `model.fc.bias` and `lr.0`. */
export interface Checkpoint {
  /** Tensors, Parameters and NumPy arrays. One that was saved alone has the key `''`. */
  tensors: Record<string, Tensor>;
  /** Numbers, bools, None and strings, as Python prints them. Anything else is `<skipped: what it is>`. */
  metadata: Record<string, string>;
}

/** What a `.npz` file holds. */
export interface Npz {
  tensors: Record<string, Tensor>;
}

/** `Contents` of core/src/io/functions.cpp. */
interface Contents {
  names: string[];
  tensors: Tensor[];
  keys: string[];
  values: string[];
}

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

function open(name: string, bytes: FileBytes, extra: []): unknown {
  ownArguments(name, { bytes }, extra);
  return call(name, { bytes: asByteTensor(name, bytes) });
}

function zipped<Value>(keys: string[], values: Value[]): Record<string, Value> {
  return Object.fromEntries(keys.map((key, index) => [key, values[index] as Value]));
}

function openNamed(name: string, bytes: FileBytes, extra: []): Safetensors {
  const { names, tensors, keys, values } = open(name, bytes, extra) as Contents;
  return { tensors: zipped(names, tensors), metadata: zipped(keys, values) };
}

function save(name: string, args: object): Uint8Array<ArrayBuffer> {
  return call<Tensor<'uint8'>>(name, args, { results: 'plain' }).data as Uint8Array<ArrayBuffer>;
}

/**
 * Opens what `np.save` writes: format versions 1 to 3, in C or Fortran order and either byte order.
 * float16 becomes float32; int8, int16 and uint16 become int32; uint32 and uint64 become int64.
 * @example readNpy(await (await fetch('weights.npy')).arrayBuffer())
 */
export function readNpy(bytes: FileBytes, ...extra: []): Tensor {
  return open('readNpy', bytes, extra) as Tensor;
}

/** The bytes of a .npy file that `np.load` reads. */
export function writeNpy(input: TensorLike, ...extra: []): Uint8Array<ArrayBuffer> {
  return save('writeNpy', ownArguments('writeNpy', { input }, extra));
}

/**
 * Reads a whole `.safetensors` file. F8, F16 and BF16 become float32; I8, I16 and U16 int32; U32 and U64 int64.
 * @example const { tensors } = readSafetensors(await (await fetch('model.safetensors')).arrayBuffer());
 */
export function readSafetensors(bytes: FileBytes, ...extra: []): Safetensors {
  return openNamed('readSafetensors', bytes, extra);
}

/**
 * Reads what `torch.save` writes, in the zip or the legacy format. Nothing in the file is run. Types are widened as by
 * `readSafetensors`.
 * @example model.loadStateDict(readTorch(await (await fetch('model.pth')).arrayBuffer()).tensors);
 */
export function readTorch(bytes: FileBytes, ...extra: []): Checkpoint {
  return openNamed('readTorch', bytes, extra);
}

/** Reads what `np.savez` and `np.savez_compressed` write, each array as `readNpy` does. */
export function readNpz(bytes: FileBytes, ...extra: []): Npz {
  return { tensors: openNamed('readNpz', bytes, extra).tensors };
}

/**
 * The bytes of an uncompressed .npz file that `np.load` reads.
 * @example writeNpz({ image, mask })
 */
export function writeNpz(tensors: Readonly<Record<string, TensorLike>>, ...extra: []): Uint8Array<ArrayBuffer> {
  ownArguments('writeNpz', { tensors }, extra);
  // A Map has no properties, and would be written as empty. A tensor's own properties are not tensors.
  if (Object(tensors) !== tensors || tagOf(tensors) !== 'Object' || Array.isArray(tensors['shape'])) {
    refuseValue('writeNpz', 'tensors', 'an object of tensors by name', tensors);
  }
  return save('writeNpz', { names: Object.keys(tensors), tensors: Object.values(tensors) });
}
