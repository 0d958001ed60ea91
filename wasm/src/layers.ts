import { call } from './call.js';
import type {
  AdaptiveAvgPool2dFuncOptionsLike,
  BatchNormFuncOptionsLike,
  Conv2dFuncOptionsLike,
  InterpolateFuncOptionsLike,
  LeakyReLUFuncOptionsLike,
  MaxPool2dFuncOptionsLike,
  ThetaFromPixelMatrixOptionsLike,
} from './generated/options.js';
import { pooled, type Pooled } from './operators.js';
import type { DTypeOf, FloatTensor, Tensor, TensorLike } from './tensor.js';

/**
 * A convolution, as PyTorch's: the kernel is not flipped.
 * @param input `[N, Cin, H, W]` or `[Cin, H, W]`.
 * @param weight `[Cout, Cin / groups, kH, kW]`.
 * @example conv2d(x, weight, { bias, padding: 1 })
 */
export function conv2d<T extends TensorLike>(
  input: T,
  weight: TensorLike,
  options?: Conv2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('conv2d', { input, weight, options }, extra);
}

/** Normalises each channel of `[N, C, ...]` by stored statistics, as a model does in `eval()` mode. */
export function batchNorm<T extends TensorLike>(
  input: T,
  runningMean: TensorLike,
  runningVar: TensorLike,
  options?: BatchNormFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('batchNorm', { input, runningMean, runningVar, options }, extra);
}

/** Replaces what is negative with 0. NaN stays NaN. */
export function relu<T extends TensorLike>(input: T): Tensor<DTypeOf<T>> {
  return call('relu', { input });
}

/** Scales what is not positive by `negativeSlope`. */
export function leakyRelu<T extends TensorLike>(
  input: T,
  options?: LeakyReLUFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('leakyRelu', { input, options }, extra);
}

/** Scales what is not positive by `weight`: one value, or one for each entry of dimension 1. */
export function prelu<T extends TensorLike>(input: T, weight: TensorLike): FloatTensor<T> {
  return call('prelu', { input, weight });
}

/** The hyperbolic tangent of each element. */
export function tanh<T extends TensorLike>(input: T): FloatTensor<T> {
  return call('tanh', { input });
}

/** `1 / (1 + exp(-x))` of each element. */
export function sigmoid<T extends TensorLike>(input: T): FloatTensor<T> {
  return call('sigmoid', { input });
}

/**
 * The maximum of each window. NaN beats every number.
 * @param input `[N, C, H, W]` or `[C, H, W]`.
 * @example maxPool2d(x, { kernelSize: 3, stride: 2, padding: 1 })
 */
export function maxPool2d<T extends TensorLike>(
  input: T,
  options: MaxPool2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('maxPool2d', { input, options }, extra);
}

/** As `maxPool2d`, with the indices that `maxUnpool2d` takes. Of equal maxima, the first wins. */
export function maxPool2dWithIndices<T extends TensorLike>(
  input: T,
  options: MaxPool2dFuncOptionsLike,
  ...extra: []
): Pooled<T> {
  return pooled(call('maxPool2dWithIndices', { input, options }, extra));
}

/** The mean of each of the windows that `adaptiveMaxPool2d` would use. */
export function adaptiveAvgPool2d<T extends TensorLike>(
  input: T,
  options: AdaptiveAvgPool2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('adaptiveAvgPool2d', { input, options }, extra);
}

/**
 * Resizes `[N, C, H, W]`. The nearest modes also take uint8.
 * @example interpolate(x, { size: [224, 224], mode: 'bilinear', antialias: true }) // as torchvision's Resize
 */
export function interpolate<T extends TensorLike>(
  input: T,
  options: InterpolateFuncOptionsLike,
  ...extra: []
): Tensor<DTypeOf<T>> {
  return call('interpolate', { input, options }, extra);
}

/**
 * The `[N, 2, 3]` theta with which `affineGrid` and `gridSample` warp as OpenCV's `warpAffine` does with `matrix`.
 * @param matrix `[2, 3]` or `[N, 2, 3]`. It takes an input pixel's `(x, y, 1)` to its place in the output; pixel
 * centres are at whole numbers.
 * @param inputSize `[height, width]`, as is `outputSize`.
 */
export function thetaFromPixelMatrix<T extends TensorLike>(
  matrix: T,
  inputSize: number | readonly number[],
  outputSize: number | readonly number[],
  options?: ThetaFromPixelMatrixOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('thetaFromPixelMatrix', { matrix, inputSize, outputSize, options }, extra);
}
