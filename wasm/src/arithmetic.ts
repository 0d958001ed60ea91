import { call } from './call.js';
import type { AllcloseOptionsLike } from './generated/options.js';
import type { DTypeOf, FloatTensor, Tensor, TensorLike } from './tensor.js';

type Operand = TensorLike | number;

/** A number takes the data type of the tensor it meets. */
type Combined<A, B> = Tensor<A extends TensorLike ? DTypeOf<A> : B extends TensorLike ? DTypeOf<B> : 'float32'>;

/** `input + other`. Both broadcast, two tensors must have one data type, and integers wrap around. */
export function add<A extends Operand, B extends Operand>(input: A, other: B): Combined<A, B> {
  return call('add', { input, other });
}

/** `input - other`, by the rules of `add`. */
export function sub<A extends Operand, B extends Operand>(input: A, other: B): Combined<A, B> {
  return call('sub', { input, other });
}

/** `input * other`, by the rules of `add`. */
export function mul<A extends Operand, B extends Operand>(input: A, other: B): Combined<A, B> {
  return call('mul', { input, other });
}

/** `input / other`, by the rules of `add`, for float32 and float64. */
export function div<A extends Operand, B extends Operand>(input: A, other: B): Combined<A, B> {
  return call('div', { input, other });
}

/** Brings each element within the bounds, of which one may be `null`. NaN stays NaN. */
export function clamp<T extends TensorLike>(input: T, min?: number | null, max?: number | null): Tensor<DTypeOf<T>> {
  return call('clamp', { input, min, max });
}

/** e to the power of each element. */
export function exp<T extends TensorLike>(input: T): FloatTensor<T> {
  return call('exp', { input });
}

/** The product of an `[M, K]` and a `[K, N]` matrix. */
export function matmul<T extends TensorLike>(input: T, other: TensorLike): FloatTensor<T> {
  return call('matmul', { input, other });
}

/** Where the first maximum, or the first NaN, lies along `dim`. With no `dim`, among all the elements. */
export function argmax(
  input: TensorLike,
  dim?: number | null,
  options?: boolean | { keepdim?: boolean },
  ...extra: []
): Tensor<'int64'> {
  return call('argmax', { input, dim, options }, extra);
}

/** Whether `|input - other| <= atol + rtol * |other|` everywhere, after broadcasting. */
export function allclose(input: TensorLike, other: TensorLike, options?: AllcloseOptionsLike, ...extra: []): boolean {
  return call('allclose', { input, other, options }, extra);
}
