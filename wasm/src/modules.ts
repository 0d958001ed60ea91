import { buildOptions } from './builder.js';
import { call, callPlain } from './call.js';
import type { FloatType } from './dtype.js';
import {
  AdaptiveMaxPool2dOptions,
  ConvTranspose2dOptions,
  MaxUnpool2dOptions,
  PoissonNLLLossOptions,
  type AdaptiveMaxPool2dOptionsLike,
  type ConvTranspose2dOptionsLike,
  type MaxUnpool2dOptionsLike,
  type PoissonNLLLossOptionsLike,
} from './generated/options.js';
import { pooled, type Pooled } from './operators.js';
import { DISPOSED, Resident } from './resident.js';
import type { FloatTensor, Tensor, TensorLike } from './tensor.js';

export interface ForwardOptions {
  /** Height and width of the result, or its whole shape. */
  outputSize?: readonly number[] | null | undefined;
}

abstract class Module {
  abstract toString(): string;

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}

/** A module that is nothing but its options. */
abstract class StatelessModule<Options> extends Module {
  /** The module's own builder: setting an option on it changes the module. */
  readonly options: Options;
  readonly #name: string;

  /** @internal */
  constructor(name: string, Class: new () => Options, args: readonly unknown[]) {
    super();
    this.#name = name;
    this.options = buildOptions(Class, name, args);
    // Refuses at once if a required option is missing.
    this.toString();
  }

  /** The module as libtorch prints it. */
  toString(): string {
    return call(this.#name, { options: this.options });
  }
}

/** `adaptiveMaxPool2d` as a module. */
export class AdaptiveMaxPool2d extends StatelessModule<AdaptiveMaxPool2dOptions> {
  constructor(options: AdaptiveMaxPool2dOptionsLike);
  constructor(...args: unknown[]) {
    super('AdaptiveMaxPool2d', AdaptiveMaxPool2dOptions, args);
  }

  forward<T extends TensorLike>(input: T): FloatTensor<T> {
    return call('AdaptiveMaxPool2d.forward', { options: this.options, input });
  }

  forwardWithIndices<T extends TensorLike>(input: T): Pooled<T> {
    return pooled(call('AdaptiveMaxPool2d.forwardWithIndices', { options: this.options, input }));
  }
}

/** `maxUnpool2d` as a module. */
export class MaxUnpool2d extends StatelessModule<MaxUnpool2dOptions> {
  constructor(options?: MaxUnpool2dOptionsLike);
  constructor(...args: unknown[]) {
    super('MaxUnpool2d', MaxUnpool2dOptions, args);
  }

  /** An `outputSize` given here overrides the module's. */
  forward<T extends TensorLike>(input: T, indices: TensorLike, options?: ForwardOptions, ...extra: []): FloatTensor<T> {
    return call('MaxUnpool2d.forward', { module: this.options, input, indices, options }, extra);
  }
}

/** `poissonNllLoss` as a module. */
export class PoissonNLLLoss extends StatelessModule<PoissonNLLLossOptions> {
  constructor(options?: PoissonNLLLossOptionsLike);
  constructor(...args: unknown[]) {
    super('PoissonNLLLoss', PoissonNLLLossOptions, args);
  }

  forward<T extends TensorLike>(input: T, target: TensorLike): FloatTensor<T> {
    return call('PoissonNLLLoss.forward', { options: this.options, input, target });
  }
}

/**
 * A transposed convolution that keeps its weight, packed, in WebAssembly memory until `dispose()` is called. The weight
 * and bias start from PyTorch's default distribution.
 */
export class ConvTranspose2d extends Module {
  /** The options that the layer was made with. They can be read, not set. */
  readonly options: ConvTranspose2dOptions;
  readonly #layer: Resident;

  constructor(options: ConvTranspose2dOptionsLike);
  constructor(inChannels: number, outChannels: number, kernelSize: number | readonly number[]);
  constructor(...args: unknown[]) {
    super();
    const fixed = 'the options of a ConvTranspose2d are fixed; make a new module';
    this.options = buildOptions(ConvTranspose2dOptions, 'ConvTranspose2d', args, fixed);
    this.#layer = new Resident(call('ConvTranspose2d', { options: this.options }));
  }

  /** `[inChannels, outChannels / groups, kH, kW]`. Reading gives a copy; assign a tensor to change it. */
  get weight(): Tensor<FloatType> {
    return callPlain('ConvTranspose2d.weight', { 'the module': this.#layer }) as Tensor<FloatType>;
  }

  set weight(weight: TensorLike) {
    call('ConvTranspose2d.weight=', { 'the module': this.#layer, weight });
  }

  /** `[outChannels]`, or `null` for none. Reading gives a copy; assign a tensor to change it. */
  get bias(): Tensor<FloatType> | null {
    return callPlain('ConvTranspose2d.bias', { 'the module': this.#layer }) as Tensor<FloatType> | null;
  }

  set bias(bias: TensorLike | null) {
    call('ConvTranspose2d.bias=', { 'the module': this.#layer, bias });
  }

  /** `outputSize` picks one of the sizes that the stride leaves open, in place of `outputPadding`. */
  forward<T extends TensorLike>(input: T, options?: ForwardOptions, ...extra: []): FloatTensor<T> {
    return call('ConvTranspose2d.forward', { 'the module': this.#layer, input, options }, extra);
  }

  /** Frees the weight and bias. It does nothing a second time. */
  dispose(): void {
    const layer = this.#layer;
    if (!layer.handle) return;
    call('ConvTranspose2d.dispose', { layer });
    layer.handle = 0;
    layer.fate = DISPOSED;
  }

  /** Lets `using` dispose of the layer. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The module as libtorch prints it. */
  toString(): string {
    const layer = this.#layer;
    return layer.handle ? call('ConvTranspose2d.toString', { layer }) : 'ConvTranspose2d(<disposed>)';
  }
}
