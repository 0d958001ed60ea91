import { call } from './call.js';
import type {
  AdaptiveMaxPool2dFuncOptionsLike,
  AffineGridFuncOptionsLike,
  ConvTranspose2dFuncOptionsLike,
  GridSampleFuncOptionsLike,
  MaxUnpool2dFuncOptionsLike,
  PoissonNLLLossOptionsLike,
  QuantizeOptionsLike,
} from './generated/options.js';
import type { DTypeOf, FloatTensor, Tensor, TensorLike } from './tensor.js';

/** Maxima, and where each was found: `row * width + column` within its own plane. */
export interface Pooled<T extends TensorLike = Tensor> {
  output: FloatTensor<T>;
  indices: Tensor<'int64'>;
}

/** Codes, and the real range that they span. uint8 stands for TensorFlow's quint8, int32 for its qint32. */
export interface Quantized<D extends 'uint8' | 'int32' = 'uint8' | 'int32'> {
  output: Tensor<D>;
  outputMin: number;
  outputMax: number;
}

/** @internal Names the pair that C++ returns. */
export function pooled<T extends TensorLike>([output, indices]: [FloatTensor<T>, Tensor<'int64'>]): Pooled<T> {
  return { output, indices };
}

/**
 * The maximum of each window, with the windows chosen to give `outputSize`. NaN beats every number.
 * @param input `[N, C, H, W]` or `[C, H, W]`.
 * @example adaptiveMaxPool2d(x, [3, null]) // 3 rows; as many columns as x
 */
export function adaptiveMaxPool2d<T extends TensorLike>(
  input: T,
  options: AdaptiveMaxPool2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('adaptiveMaxPool2d', { input, options }, extra);
}

/** As `adaptiveMaxPool2d`, with the indices that `maxUnpool2d` takes. Of equal maxima, the first wins. */
export function adaptiveMaxPool2dWithIndices<T extends TensorLike>(
  input: T,
  options: AdaptiveMaxPool2dFuncOptionsLike,
  ...extra: []
): Pooled<T> {
  return pooled(call('adaptiveMaxPool2dWithIndices', { input, options }, extra));
}

/**
 * Puts each value at its index in a plane of zeros.
 * @param indices int64 or int32, of the input's shape.
 * @example maxUnpool2d(output, indices, { outputSize: [height, width] })
 */
export function maxUnpool2d<T extends TensorLike>(
  input: T,
  indices: TensorLike,
  options: MaxUnpool2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('maxUnpool2d', { input, indices, options }, extra);
}

/**
 * A transposed convolution. Each side of the result is
 * `(in - 1) * stride - 2 * padding + dilation * (kernel - 1) + outputPadding + 1`.
 * @param input `[N, Cin, H, W]` or `[Cin, H, W]`.
 * @param weight `[Cin, Cout / groups, kH, kW]`.
 */
export function convTranspose2d<T extends TensorLike>(
  input: T,
  weight: TensorLike,
  options?: ConvTranspose2dFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('convTranspose2d', { input, weight, options }, extra);
}

/**
 * Samples the input at the points of a grid. Coordinates run from -1 to 1 across the input.
 * @param input `[N, C, H, W]`, or `[N, C, D, H, W]`.
 * @param grid `[N, Hout, Wout, 2]` of (x, y), or `[N, Dout, Hout, Wout, 3]` of (x, y, z).
 */
export function gridSample<T extends TensorLike>(
  input: T,
  grid: TensorLike,
  options?: GridSampleFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('gridSample', { input, grid, options }, extra);
}

/**
 * The grid that makes `gridSample` apply an affine map.
 * @param theta `[N, 2, 3]` or `[N, 3, 4]`. It maps the output's coordinates to the input's.
 * @example affineGrid(theta, [1, 3, height, width])
 */
export function affineGrid<T extends TensorLike>(
  theta: T,
  options: AffineGridFuncOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('affineGrid', { theta, options }, extra);
}

/**
 * The negative log likelihood of counts under a Poisson distribution. The two tensors broadcast.
 * @param input The logarithm of the rate, or the rate if `logInput` is false.
 * @param target The counts, of the input's data type or integers.
 */
export function poissonNllLoss<T extends TensorLike>(
  input: T,
  target: TensorLike,
  options?: PoissonNLLLossOptionsLike,
  ...extra: []
): FloatTensor<T> {
  return call('poissonNllLoss', { input, target, options }, extra);
}

/**
 * TensorFlow's QuantizedConcat: joins `values` along `concatDim`, recoded into one range that holds them all.
 * @param values All uint8, or all int32.
 * @param inputMins The real value of each input's lowest code.
 * @param inputMaxes The real value of each input's highest code.
 */
export function quantizedConcat<T extends TensorLike>(
  concatDim: number,
  values: readonly T[],
  inputMins: ArrayLike<number>,
  inputMaxes: ArrayLike<number>,
): Quantized<Extract<DTypeOf<T>, 'uint8' | 'int32'>> {
  return call('quantizedConcat', { concatDim, values, inputMins, inputMaxes });
}

/** TensorFlow's QuantizeV2 in MIN_FIRST mode, of a float32 input. The range is widened to hold 0. */
export function quantize<D extends 'uint8' | 'int32' = 'uint8'>(
  input: TensorLike,
  min: number,
  max: number,
  options?: { dtype?: D },
): Quantized<D>;
export function quantize(input: TensorLike, min: number, max: number, options?: QuantizeOptionsLike): Quantized;
export function quantize(
  input: TensorLike,
  min: number,
  max: number,
  options?: QuantizeOptionsLike,
  ...extra: []
): Quantized {
  return call('quantize', { input, min, max, options }, extra);
}

/** TensorFlow's Dequantize in MIN_FIRST mode, of uint8 or int32 codes that span `min` to `max`. */
export function dequantize(input: TensorLike, min: number, max: number): Tensor<'float32'> {
  return call('dequantize', { input, min, max });
}
