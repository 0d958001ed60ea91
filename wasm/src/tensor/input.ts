// Checks of the data and shapes that users bring, made before any of it is copied.
import { ARRAYS, DTYPES, dtypeOfData, lengthOf, type DataArrays, type DType, type TensorData } from './dtype.js';
import { describe, OUT_OF_MEMORY, refuse, refuseValue } from '../error.js';
import { Kind } from '../native.js';

/** A tensor in JavaScript's memory, as C++ reads it. */
export interface PlainTensor {
  kind: Kind.PlainTensor;
  data: TensorData;
  shape: number[];
  /** An index into `DTYPES`. */
  dtype: number;
  count: number;
  /** What messages call it. */
  name: string;
}

/** Stops the walk of an endless array. The limit on rank itself is C++'s, and lower. */
export const MAX_NESTING = 64;

export const DATA_KINDS = 'a Float32Array, Float64Array, BigInt64Array, Int32Array or Uint8Array';

export function isArrayOrTyped(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function countOf(shape: readonly number[]): number {
  return shape.includes(0) ? 0 : shape.reduce((count, size) => count * size, 1);
}

export function allocate(caller: string, dtype: DType, source: number | TensorData): DataArrays[DType] {
  try {
    return new ARRAYS[dtype](source);
  } catch (error) {
    refuse(caller, OUT_OF_MEMORY, error);
  }
}

export function readDType(caller: string, name: string, dtype: unknown): DType {
  if (!DTYPES.includes(dtype as DType)) refuseValue(caller, name, `one of ${DTYPES.join(', ')}`, dtype);
  return dtype as DType;
}

export function readShape(caller: string, name: string, given: unknown): number[] {
  const fail = (): never => refuseValue(caller, `the shape of ${name}`, 'a short array of integers, 0 or more', given);
  if (!isArrayOrTyped(given)) return fail();
  const rank = given.length;
  if (!(rank <= MAX_NESTING)) fail();
  const shape: number[] = [];
  for (let dim = 0; dim < rank; dim++) {
    const item = given[dim];
    const size = typeof item === 'bigint' ? Number(item) : (item as number);
    if (!Number.isSafeInteger(size) || size < 0) fail();
    shape.push(Math.abs(size));
  }
  return shape;
}

export function isElement(value: unknown): value is number | bigint | boolean {
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean';
}

/** Stores a plain number. Floats are rounded to fit; integers must fit as they are. */
export function store(caller: string, data: TensorData, dtype: DType, at: number, value: unknown): void {
  if (!isElement(value)) refuseValue(caller, `element ${at}`, 'a number', value);
  const number = dtype === 'bool' ? Number(Number(value) !== 0) : Number(value);
  const exact = dtype === 'int64' ? BigInt(Number.isInteger(number) ? value : 0) : number;
  (data as unknown as (number | bigint)[])[at] = exact;
  if (!dtype.startsWith('float') && (!Number.isInteger(number) || data[at] !== exact)) {
    refuse(caller, `element ${at}, ${describe(value)}, does not fit ${dtype}`);
  }
}

export function fromNumbers(caller: string, values: readonly unknown[], dtype: DType): TensorData {
  const data = allocate(caller, dtype, values.length);
  for (let at = 0; at < data.length; at++) store(caller, data, dtype, at, values[at]);
  return data;
}

/** `declared` is the `dtype` or `type` that came with the data, if any. */
export function readPlain(
  caller: string,
  name: string,
  given: unknown,
  dims: unknown,
  declared?: unknown,
): PlainTensor {
  const shape = readShape(caller, name, dims);
  const wanted = declared === undefined ? undefined : readDType(caller, `the dtype of ${name}`, declared);
  const data = Array.isArray(given) ? fromNumbers(caller, given, wanted ?? 'float32') : (given as TensorData);
  const stored = dtypeOfData(data) ?? refuseValue(caller, `the data of ${name}`, DATA_KINDS, given);
  const dtype = wanted === 'bool' && stored === 'uint8' ? wanted : stored;
  if (wanted && wanted !== dtype) {
    refuse(caller, `${name} is said to be ${wanted}, but its data is ${describe(data)}; to('${wanted}') converts`);
  }
  const count = countOf(shape);
  const length = lengthOf(data);
  if (length !== count) {
    const hint = length ? '' : '; was its buffer transferred?';
    refuse(caller, `the shape of ${name}, [${shape.join(', ')}], needs ${count} elements, got ${length}${hint}`);
  }
  return { kind: Kind.PlainTensor, data, shape, dtype: DTYPES.indexOf(dtype), count, name };
}
