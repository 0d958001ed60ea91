import { call } from './call.js';
import type { DType, FloatType } from './dtype.js';
import type { RandnOptionsLike, TensorOptionsLike } from './generated/options.js';
import type { DTypeOf, Tensor, TensorLike } from './tensor.js';

/**
 * A tensor of zeros, float32 unless `dtype` says otherwise.
 * @example zeros([1, 3, 8, 8], { dtype: 'uint8' })
 */
export function zeros<D extends DType = 'float32'>(shape: readonly number[], options?: D | { dtype?: D }): Tensor<D>;
export function zeros(shape: readonly number[], options: TensorOptionsLike): Tensor;
export function zeros(shape: readonly number[], options?: TensorOptionsLike, ...extra: []): Tensor {
  return call('zeros', { shape, options }, extra);
}

/** A tensor of one value, which must fit the data type: float32 unless `dtype` says otherwise. */
export function full<D extends DType = 'float32'>(
  shape: readonly number[],
  value: number,
  options?: D | { dtype?: D },
): Tensor<D>;
export function full(shape: readonly number[], value: number, options: TensorOptionsLike): Tensor;
export function full(shape: readonly number[], value: number, options?: TensorOptionsLike, ...extra: []): Tensor {
  return call('full', { shape, value, options }, extra);
}

/**
 * Standard normal values: PyTorch's distribution, but not its stream. Equal seeds give equal values.
 * @example randn([1, 100, 1, 1], { seed: 7 })
 */
export function randn<D extends FloatType = 'float32'>(
  shape: readonly number[],
  options?: { seed?: number | null; dtype?: D },
): Tensor<D>;
export function randn(shape: readonly number[], options: RandnOptionsLike): Tensor<FloatType>;
export function randn(shape: readonly number[], options?: RandnOptionsLike, ...extra: []): Tensor {
  return call('randn', { shape, options }, extra);
}

/** The same elements under another shape, in which one size may be -1 for "whatever fits". */
export function reshape<T extends TensorLike>(input: T, shape: readonly number[]): Tensor<DTypeOf<T>> {
  return call('reshape', { input, shape });
}

/**
 * Reorders the dimensions: the result's dimension `i` is the input's `dims[i]`.
 * @example permute(x, [0, 3, 1, 2]) // NHWC to NCHW
 */
export function permute<T extends TensorLike>(input: T, dims: readonly number[]): Tensor<DTypeOf<T>> {
  return call('permute', { input, dims });
}

/** Joins tensors of one data type that agree in every dimension but `dim`. */
export function cat<T extends TensorLike>(tensors: readonly T[], dim = 0): Tensor<DTypeOf<T>> {
  return call('cat', { tensors, dim });
}

/** `length` entries of `dim` from `start` on. A negative `dim` or `start` counts from the end. */
export function narrow<T extends TensorLike>(input: T, dim: number, start: number, length: number): Tensor<DTypeOf<T>> {
  return call('narrow', { input, dim, start, length });
}
