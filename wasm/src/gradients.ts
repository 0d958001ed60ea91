import { call } from './call.js';
import { checkKeys, tagOf } from './error.js';
import type {
  AdaptiveMaxPool2dFuncOptionsLike,
  AdaptiveMaxPool2dFuncOptionsObject,
  AffineGridFuncOptionsLike,
  AffineGridFuncOptionsObject,
  ConvTranspose2dFuncOptionsLike,
  ConvTranspose2dFuncOptionsObject,
  GridSampleFuncOptionsLike,
  GridSampleFuncOptionsObject,
  MaxUnpool2dFuncOptionsLike,
  MaxUnpool2dFuncOptionsObject,
  PoissonNLLLossOptionsLike,
  PoissonNLLLossOptionsObject,
} from './generated/options.js';
import { keysOf } from './snapshot.js';
import type { FloatTensor, TensorLike } from './tensor.js';

/** Chooses gradients. It is part of the options if they are a plain object, and otherwise one more argument. */
export interface Only<Name extends string> {
  /** The gradients to compute. If left out, all that the call has. */
  only?: readonly Name[] | undefined;
}

/** Gradients by the names of the forward call's tensors. Each has its tensor's shape. */
export type Gradients<T extends TensorLike, Name extends string> = Record<Name, FloatTensor<T>>;

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as for `call`.
function backward<Result>(name: string, tensors: object, options: unknown, selection?: Only<string> | null): Result {
  let only: unknown;
  if (tagOf(options) === 'Object' && 'only' in (options as object)) {
    const given = options as Record<string, unknown>;
    const { only: listed, ...rest } = Object.fromEntries(keysOf(given).map((key) => [key, given[key]]));
    [only, options] = [listed, rest];
  }
  if (selection !== undefined && selection !== null) {
    checkKeys(name, selection, ['only']);
    only = selection.only ?? only;
  }
  return call(name, { ...tensors, options, only });
}

/**
 * The gradients of `convTranspose2d`. `bias` is there if the options hold one, or if `only` names it.
 * @param gradOutput The gradient of the forward result, in its shape.
 * @example convTranspose2dBackward(gradOutput, x, weight, { stride: 2, bias, only: ['weight', 'bias'] })
 */
export function convTranspose2dBackward<T extends TensorLike, Name extends 'input' | 'weight' | 'bias' = never>(
  gradOutput: TensorLike,
  input: T,
  weight: TensorLike,
  options?: ConvTranspose2dFuncOptionsLike | (ConvTranspose2dFuncOptionsObject & Only<Name>),
  selection?: Only<Name>,
): [Name] extends [never] ? Gradients<T, 'input' | 'weight'> & Partial<Gradients<T, 'bias'>> : Gradients<T, Name> {
  return backward('convTranspose2dBackward', { gradOutput, input, weight }, options, selection);
}

/**
 * The gradients of `gridSample`. The grid's is 0 for `nearest`.
 * @example gridSampleBackward(gradOutput, image, grid, { paddingMode: 'border', only: ['grid'] }).grid
 */
export function gridSampleBackward<T extends TensorLike, Name extends 'input' | 'grid' = 'input' | 'grid'>(
  gradOutput: TensorLike,
  input: T,
  grid: TensorLike,
  options?: GridSampleFuncOptionsLike | (GridSampleFuncOptionsObject & Only<Name>),
  selection?: Only<Name>,
): Gradients<T, Name> {
  return backward('gridSampleBackward', { gradOutput, input, grid }, options, selection);
}

/**
 * The gradient of `affineGrid`.
 * @param gradOutput The gradient of the grid, as `gridSampleBackward` gives it.
 */
export function affineGridBackward<T extends TensorLike>(
  gradOutput: TensorLike,
  theta: T,
  options: AffineGridFuncOptionsLike | (AffineGridFuncOptionsObject & Only<'theta'>),
  selection?: Only<'theta'>,
): Gradients<T, 'theta'> {
  return backward('affineGridBackward', { gradOutput, theta }, options, selection);
}

/** The gradient of `adaptiveMaxPool2d`: each window's goes to its maximum. Where windows overlap, they add up. */
export function adaptiveMaxPool2dBackward<T extends TensorLike>(
  gradOutput: TensorLike,
  input: T,
  options: AdaptiveMaxPool2dFuncOptionsLike | (AdaptiveMaxPool2dFuncOptionsObject & Only<'input'>),
  selection?: Only<'input'>,
): Gradients<T, 'input'> {
  return backward('adaptiveMaxPool2dBackward', { gradOutput, input }, options, selection);
}

/** The gradient of `maxUnpool2d`: each value gets the gradient at its index, even if a later value overwrote it. */
export function maxUnpool2dBackward<T extends TensorLike>(
  gradOutput: TensorLike,
  input: T,
  indices: TensorLike,
  options: MaxUnpool2dFuncOptionsLike | (MaxUnpool2dFuncOptionsObject & Only<'input'>),
  selection?: Only<'input'>,
): Gradients<T, 'input'> {
  return backward('maxUnpool2dBackward', { gradOutput, input, indices }, options, selection);
}

/**
 * The gradients of `poissonNllLoss`, summed back over broadcasts. Both have the input's type.
 * @param gradOutput In the shape of the loss. For a mean or a sum a number will do, and is usually 1.
 * @example poissonNllLossBackward(1, logRates, counts, { only: ['input'] }).input
 */
export function poissonNllLossBackward<T extends TensorLike, Name extends 'input' | 'target' = 'input' | 'target'>(
  gradOutput: TensorLike | number,
  input: T,
  target: TensorLike,
  options?: PoissonNLLLossOptionsLike | (PoissonNLLLossOptionsObject & Only<Name>),
  selection?: Only<Name>,
): Gradients<T, Name> {
  return backward('poissonNllLossBackward', { gradOutput, input, target }, options, selection);
}
