// Where one output element comes from. Each function takes its operator's arguments, and `index`, the element's flat
// position in the result. All positions are flat and row-major. A trace runs the whole operator once, so it refuses
// what the operator refuses, and its `value` is the operator's own.
import type { call as Call } from '../call.js';
import type {
  AdaptiveMaxPool2dFuncOptionsLike,
  ConvTranspose2dFuncOptionsLike,
  GridSampleFuncOptionsLike,
  PoissonNLLLossOptionsLike,
} from '../generated/options.js';
import { Tensor, type TensorLike } from '../index.js';

const call = Reflect.get(Tensor, Symbol.for('kernlet.call')) as typeof Call;

export interface SampleAxis {
  /** From the grid: -1 to 1 spans the input. */
  coordinate: number;
  pixel: number;
  /** Where the padding mode moves `pixel`. Bicubic leaves it, and pads each tap. */
  padded: number;
}

export interface SampleTap {
  /** The tap's pixel on each axis, which may be outside the input. */
  position: [x: number, y: number, z?: number];
  /** The input element that is read, or -1 for a zero of the padding. */
  source: number;
  value: number;
  weight: number;
}

export interface GridSampleTrace {
  axes: [x: SampleAxis, y: SampleAxis, z?: SampleAxis];
  taps: SampleTap[];
  /** The sum of each tap's value times its weight. */
  value: number;
}

/** The pixels and weights behind element `index` of `gridSample`'s result. */
export function traceGridSample(
  input: TensorLike,
  grid: TensorLike,
  index: number,
  options?: GridSampleFuncOptionsLike,
): GridSampleTrace {
  return call('traceGridSample', { input, grid, index, options });
}

export interface ConvTranspose2dTrace {
  /** In the order of the input. A cell that no stamp reaches has none. */
  terms: { source: number; weightIndex: number; value: number; weight: number }[];
  bias: number;
  /** The bias plus each term's value times its weight. */
  value: number;
}

/** The products that add up to element `index` of `convTranspose2d`'s result. */
export function traceConvTranspose2d(
  input: TensorLike,
  weight: TensorLike,
  index: number,
  options?: ConvTranspose2dFuncOptionsLike,
): ConvTranspose2dTrace {
  return call('traceConvTranspose2d', { input, weight, index, options });
}

/** The input cells of one axis from `begin` up to, but without, `end`. */
export interface PoolWindow {
  begin: number;
  end: number;
}

export interface AdaptiveMaxPool2dTrace {
  rows: PoolWindow;
  columns: PoolWindow;
  /** The input element that wins. */
  source: number;
  value: number;
}

/** The window and the winner behind element `index` of `adaptiveMaxPool2d`'s result. */
export function traceAdaptiveMaxPool2d(
  input: TensorLike,
  index: number,
  options: AdaptiveMaxPool2dFuncOptionsLike,
): AdaptiveMaxPool2dTrace {
  return call('traceAdaptiveMaxPool2d', { input, index, options });
}

export interface PoissonNllLossTrace {
  source: number;
  targetSource: number;
  input: number;
  target: number;
  /** `exp(input)`, or the input if that is already a rate. */
  rate: number;
  /** The input, or `log(input + eps)` if that is a rate. */
  logRate: number;
  /** 0 unless `full` is set and the target is above 1. */
  stirling: number;
  /** `rate - target * logRate + stirling`. */
  value: number;
}

/** The terms of one element's loss. `index` counts the elements before they are reduced. */
export function tracePoissonNllLoss(
  input: TensorLike,
  target: TensorLike,
  index: number,
  options?: PoissonNLLLossOptionsLike,
): PoissonNllLossTrace {
  return call('tracePoissonNllLoss', { input, target, index, options });
}

export interface QuantizedConcatTrace {
  /** Which of `values` holds the source. */
  input: number;
  source: number;
  code: number;
  step: number;
  base: number;
  /** `code * step + base`, rounded to float32. */
  real: number;
  /** Whether the input has the output's range, so that its code is kept as it is. */
  copied: boolean;
  scale: number;
  offset: number;
  /** Unless copied: `round(real * scale) - offset`, in float32 and clamped to the codes. */
  value: number;
}

/** The source and the recoding of element `index` of `quantizedConcat`'s result. */
export function traceQuantizedConcat(
  concatDim: number,
  values: readonly TensorLike[],
  inputMins: ArrayLike<number>,
  inputMaxes: ArrayLike<number>,
  index: number,
): QuantizedConcatTrace {
  return call('traceQuantizedConcat', { concatDim, values, inputMins, inputMaxes, index });
}
