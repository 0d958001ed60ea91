import { ownArguments } from '../arguments.js';
import { dtypeOfData, lengthOf, type DType, type DTypeOfData, type NarrowData, type TensorData } from './dtype.js';
import { checkKeys, describe, refuse, refuseValue } from '../error.js';
import { widened } from './foreign.js';
import {
  allocate,
  countOf,
  DATA_KINDS,
  isArrayOrTyped,
  isElement,
  MAX_NESTING,
  readDType,
  readPlain,
  store,
} from './input.js';
import { Checked, Tensor } from './tensor.js';

/** A number, or arrays of numbers to any depth. */
export type NestedValues = number | bigint | boolean | TensorData | readonly NestedValues[];

type NestedBooleans = boolean | readonly [NestedBooleans, ...NestedBooleans[]];

const firstOf = (values: unknown): unknown => (isArrayOrTyped(values) ? firstOf(values[0]) : values);

function shapeOfNested(values: unknown): number[] {
  const shape: number[] = [];
  for (let level = values; isArrayOrTyped(level); level = level[0]) {
    if (shape.push(level.length) > MAX_NESTING) refuse('tensor', 'the arrays are nested too deeply');
  }
  return shape;
}

function flatten(values: unknown, shape: readonly number[], dtype: DType): TensorData {
  const data = allocate('tensor', dtype, countOf(shape));
  let next = 0;
  const visit = (level: unknown, dim: number): void => {
    const size = shape[dim];
    if (size === undefined) {
      store('tensor', data, dtype, next++, level);
    } else if (isArrayOrTyped(level) && level.length === size) {
      for (let index = 0; index < size; index++) visit(level[index], dim + 1);
    } else {
      refuse('tensor', `expected every array of dimension ${dim} to have ${size} items, got ${describe(level)}`);
    }
  };
  visit(values, 0);
  return data;
}

/**
 * Wraps a typed array, which gives the data type. Nothing is copied, unless the type has to be widened.
 * Without a shape, the tensor has one dimension.
 * @example tensor(new Float32Array(12), [1, 3, 2, 2])
 */
export function tensor<Data extends TensorData | NarrowData>(
  data: Data,
  shape?: readonly number[],
): Tensor<DTypeOfData<Data>>;
/** Copies `true` and `false` into a mask. */
export function tensor(values: NestedBooleans, shape?: readonly number[]): Tensor<'bool'>;
/**
 * Copies a number or nested arrays, as float32 unless `dtype` says otherwise.
 * @example tensor([[1, 2], [3, 4]], { dtype: 'int64' })
 */
export function tensor<D extends DType = 'float32'>(values: NestedValues, options?: { dtype?: D }): Tensor<D>;
/**
 * Copies numbers into a tensor of the given shape.
 * @example tensor([1, 2, 3, 4], [1, 1, 2, 2])
 */
export function tensor<D extends DType = 'float32'>(
  values: NestedValues,
  shape: readonly number[],
  options?: { dtype?: D },
): Tensor<D>;
export function tensor(values: unknown, second?: unknown, third?: unknown, ...extra: []): Tensor {
  ownArguments('tensor', { values, second, options: third }, extra);
  const optionsSecond = third === undefined && typeof second === 'object' && !isArrayOrTyped(second);
  const [shape, options = {}] = optionsSecond ? [undefined, second ?? undefined] : [second, third];
  checkKeys('tensor', options, ['dtype']);
  const { dtype } = options as { dtype?: unknown };

  let wanted = dtype === undefined ? undefined : readDType('tensor', 'dtype', dtype);
  let data = widened('tensor', values) ?? (values as TensorData);
  let ownShape: number[];
  if (dtypeOfData(data)) {
    ownShape = [lengthOf(data)];
  } else if (Array.isArray(values) || isElement(values)) {
    ownShape = shapeOfNested(values);
    wanted ??= typeof firstOf(values) === 'boolean' ? 'bool' : 'float32';
    data = flatten(values, ownShape, wanted);
  } else {
    refuseValue('tensor', 'values', `numbers, ${DATA_KINDS}`, values);
  }
  const plain = new Tensor(data, readPlain('tensor', 'the tensor', data, shape ?? ownShape, wanted).shape);
  return wanted === 'bool' ? new Tensor(new Checked(plain.data, wanted), plain.shape) : plain;
}
