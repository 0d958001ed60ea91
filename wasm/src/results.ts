// The types that the generated functions share.
import type { FloatTensor, Tensor, TensorLike } from './tensor/tensor.js';

/** Maxima, and where each was found: `row * width + column` within its own plane. */
export interface Pooled<T extends TensorLike = Tensor> {
  output: FloatTensor<T>;
  indices: Tensor<'int64'>;
}

/** Quantized values, and the real range that they span. uint8 stands for TensorFlow's quint8, int32 for its qint32. */
export interface Quantized<D extends 'uint8' | 'int32' = 'uint8' | 'int32'> {
  output: Tensor<D>;
  outputMin: number;
  outputMax: number;
}

/** Chooses gradients. It is part of the options if they are a plain object, and otherwise one more argument. */
export interface Only<Name extends string> {
  /** The gradients to compute. If left out, all that the call has. */
  only?: readonly Name[] | undefined;
}

/** Gradients by the names of the forward call's tensors. Each has its tensor's shape. */
export type Gradients<T extends TensorLike, Name extends string> = Record<Name, FloatTensor<T>>;

export interface ForwardOptions {
  /** Height and width of the result, or its whole shape. */
  outputSize?: readonly number[] | null | undefined;
}
