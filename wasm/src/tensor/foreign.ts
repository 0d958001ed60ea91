// Other libraries' tensors, in element types and layouts that Kernlet's own do not have.
import { dtypeOfData, lengthOf, viewOf, type DType, type TensorData } from './dtype.js';
import { describe, refuse, refuseValue, tagOf } from '../error.js';
import { allocate, countOf, isArrayOrTyped, readPlain, readShape, store, type PlainTensor } from './input.js';

/** By the array's class: what its elements are called, and the dtype that the file readers give them. */
const WIDENED: Partial<Record<string, readonly [name: string, dtype: DType]>> = {
  Int8Array: ['int8', 'int32'],
  Int16Array: ['int16', 'int32'],
  Uint16Array: ['uint16', 'int32'],
  Uint32Array: ['uint32', 'int64'],
  BigUint64Array: ['uint64', 'int64'],
  Float16Array: ['float16', 'float32'],
};

function valueOfHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  const size = exponent < 31 ? finite : fraction ? NaN : Infinity;
  return bits & 0x8000 ? -size : size;
}

/** A copy in the narrowest dtype that holds every value, or undefined if `data` is not an array of a narrow type. */
export function widened(caller: string, data: unknown, declared?: unknown): TensorData | undefined {
  if (dtypeOfData(data)) return undefined;
  const [name, dtype] = WIDENED[tagOf(data)] ?? [];
  if (!dtype) return undefined;
  const source = data as Uint16Array;
  // Where there is no Float16Array, onnxruntime-web gives the bits.
  const isHalfBits = declared === 'float16' && name === 'uint16';
  if (!isHalfBits && declared !== undefined && declared !== name && declared !== dtype) {
    refuse(caller, `expected the data of a tensor of ${describe(declared)}, got ${describe(data)}`);
  }
  if (!isHalfBits && dtype !== 'int64') return allocate(caller, dtype, data as TensorData);
  const result = allocate(caller, isHalfBits ? 'float32' : dtype, source.length);
  source.forEach((value, at) => {
    if (isHalfBits) result[at] = valueOfHalf(value);
    else store(caller, result, dtype, at, value);
  });
  return result;
}

/** The steps of a contiguous array: row-major, or column-major if `isFortran`. */
function stepsOf(shape: readonly number[], isFortran = false): number[] {
  return shape.map((_, dim) => countOf(isFortran ? shape.slice(0, dim) : shape.slice(dim + 1)));
}

interface View {
  shape: number[];
  /** In elements, as is `offset`. */
  steps: number[];
  offset: number;
}

function readView(caller: string, name: string, shape: number[], given: ArrayLike<unknown>, offset: unknown): View {
  const steps = given.length === shape.length ? Array.from(given, Number) : undefined;
  if (!steps?.every(Number.isSafeInteger)) {
    refuseValue(caller, `the strides of ${name}`, `${shape.length} integers, one for each dimension`, given);
  }
  if (!Number.isSafeInteger(offset)) refuseValue(caller, `the offset of ${name}`, 'an integer', offset);
  return { shape, steps, offset: offset as number };
}

/** The view's elements in row-major order. */
function gathered(caller: string, name: string, data: TensorData, { shape, steps, offset }: View): TensorData {
  const count = countOf(shape);
  if (count === 0) return viewOf(data, 0, 0);
  const spans = steps.map((step, dim) => step * ((shape[dim] ?? 1) - 1));
  const end = (pick: typeof Math.min): number => spans.reduce((at, span) => at + pick(span, 0), offset);
  if (end(Math.min) < 0 || end(Math.max) >= lengthOf(data)) {
    const view = `strides [${steps.join(', ')}] and offset ${offset}`;
    refuse(caller, `${name} has ${view}, which as counts of elements reach outside its ${lengthOf(data)}`);
  }
  if (stepsOf(shape).every((step, dim) => step === steps[dim] || shape[dim] === 1)) return viewOf(data, offset, count);

  const result = allocate(caller, dtypeOfData(data) ?? 'uint8', count);
  let next = 0;
  const copy = (dim: number, start: number): void => {
    const [size = 0, step = 0] = [shape[dim], steps[dim]];
    for (let index = 0, at = start; index < size; index++, at += step) {
      if (dim + 1 < shape.length) copy(dim + 1, at);
      else result[next++] = data[at] ?? 0;
    }
  };
  copy(0, offset);
  return result;
}

/** Reads any `{ data, shape }` or `{ data, dims }`, with the types and views of onnxruntime-web, ndarray and npyjs. */
export function readTensorLike(caller: string, name: string, value: object): PlainTensor {
  const { data, shape, dims, dtype, type, stride, strides, offset, fortranOrder } = value as Record<string, unknown>;
  const declared = shape ? dtype : type;
  const wide = widened(caller, data, declared);
  const elements = wide ?? data;
  const wanted = wide ? undefined : declared;
  // In Transformers.js `stride` is a method, and the data is contiguous.
  const steps = isArrayOrTyped(stride) ? stride : isArrayOrTyped(strides) ? strides : undefined;
  if (!steps && !offset && fortranOrder !== true) return readPlain(caller, name, elements, shape ?? dims, wanted);

  const sizes = readShape(caller, name, shape ?? dims);
  const view = readView(caller, name, sizes, steps ?? stepsOf(sizes, fortranOrder === true), offset ?? 0);
  const whole = readPlain(caller, name, elements, [isArrayOrTyped(elements) ? elements.length : 0], wanted);
  return readPlain(caller, name, gathered(caller, name, whole.data, view), sizes, wanted);
}
