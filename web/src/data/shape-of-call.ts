import type { Tensor, TensorLike } from 'kernlet';
import { formatShape, messageOf } from './format';

/** The shape of a call's result for an input of `shape`, found at no cost from an empty batch. */
export function shapeOfCall(shape: readonly number[], call: (input: TensorLike) => Tensor): number[] {
  const empty = shape.with(0, 0);
  try {
    return call({ data: new Float32Array(), shape: empty }).shape.with(0, shape[0] ?? 1);
  } catch (error) {
    // The visitor never gave an empty batch.
    throw new Error(messageOf(error).replaceAll(formatShape(empty), formatShape(shape)), { cause: error });
  }
}
