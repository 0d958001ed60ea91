/** The typed array that holds each data type. */
export interface DataArrays {
  float32: Float32Array;
  float64: Float64Array;
  int64: BigInt64Array;
  int32: Int32Array;
  uint8: Uint8Array;
  /** Each byte is 0 or 1. */
  bool: Uint8Array;
}

export type DType = keyof DataArrays;
export type FloatType = 'float32' | 'float64';

/** A typed array that a tensor can be made of. */
export type TensorData = DataArrays[DType] | Uint8ClampedArray;

/** An array of a type that Kernlet lacks, which is copied into a wider one. The last is a `Float16Array`. */
export type NarrowData =
  | Int8Array
  | Int16Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | (ArrayLike<number> & { readonly [Symbol.toStringTag]: 'Float16Array' });

/** The data type of a typed array. Plain numbers are float32. */
export type DTypeOfData<Data> = Data extends Float64Array
  ? 'float64'
  : Data extends BigInt64Array | BigUint64Array | Uint32Array
    ? 'int64'
    : Data extends Int32Array | Int16Array | Uint16Array | Int8Array
      ? 'int32'
      : Data extends Uint8Array | Uint8ClampedArray
        ? 'uint8'
        : 'float32';

/** @internal */
export interface DataConstructor {
  readonly BYTES_PER_ELEMENT: number;
  new (source: number | ArrayLike<number> | ArrayLike<bigint>): DataArrays[DType];
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): DataArrays[DType];
}

/** @internal In the order of `kernlet::DType`. */
export const DTYPES: readonly DType[] = ['float32', 'float64', 'int64', 'int32', 'uint8', 'bool'];

/** @internal */
export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int64: BigInt64Array,
  int32: Int32Array,
  uint8: Uint8Array,
  bool: Uint8Array,
} as unknown as Record<DType, DataConstructor>;

const DTYPE_OF_ARRAY: Partial<Record<string, DType>> = {
  Float32Array: 'float32',
  Float64Array: 'float64',
  BigInt64Array: 'int64',
  Int32Array: 'int32',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8',
};

// The engine's own getters work on arrays from another frame, and a subclass cannot make them lie.
const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype) as object;

/** @internal The data type of a typed array, or undefined for anything else. */
export function dtypeOfData(data: unknown): DType | undefined {
  return DTYPE_OF_ARRAY[Reflect.get(typedArrayPrototype, Symbol.toStringTag, data) as string];
}

/** @internal */
export function lengthOf(data: TensorData): number {
  return Reflect.get(typedArrayPrototype, 'length', data) as number;
}

/** @internal Whether two typed arrays have a byte in common. */
export function overlap(a: TensorData, b: TensorData): boolean {
  const own = (data: TensorData, name: string): number => Reflect.get(typedArrayPrototype, name, data) as number;
  const endsBefore = (first: TensorData, second: TensorData): boolean =>
    own(first, 'byteOffset') + own(first, 'byteLength') <= own(second, 'byteOffset');
  return own(a, 'buffer') === own(b, 'buffer') && !endsBefore(a, b) && !endsBefore(b, a);
}

/** @internal As `subarray`, which a subclass could replace. */
export function viewOf(data: TensorData, first: number, length: number): TensorData {
  const own = (name: string): unknown => Reflect.get(typedArrayPrototype, name, data);
  const Elements = ARRAYS[dtypeOfData(data) ?? 'uint8'];
  return new Elements(
    own('buffer') as ArrayBuffer,
    (own('byteOffset') as number) + first * Elements.BYTES_PER_ELEMENT,
    length,
  );
}

/** @internal Copies between typed arrays of one data type and length. */
export function copyData(to: TensorData, from: TensorData): void {
  // An empty array may be a detached one, which `set` refuses.
  if (lengthOf(to) > 0) Uint8Array.prototype.set.call(to, from as Uint8Array);
}
