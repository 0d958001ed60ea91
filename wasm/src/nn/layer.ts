// The classes of the layers, made from what the build reads in kernlet/nn/layer_list.h.
import { listedArguments, refuseUnknownProperties } from '../arguments.js';
import { call, invoke } from '../call/call.js';
import { camelCase, refuse } from '../error.js';
import { buildOptions, optionNames } from '../options/builder.js';
import type { Tensor } from '../tensor/tensor.js';
import { tracer } from '../tracer.js';
import { Module, singleCalls } from './module.js';
import { asParameter, lend, release } from './parameter.js';

export interface LayerSpec {
  name: string;
  Options: new () => object;
  /** The keys of its tensors. */
  tensors?: string[];
  /** For each method: its operator, and that one's parameters, of which the layer gives "module" and "tensors". */
  methods: Record<string, string>;
}

const isOwn = (key: string): boolean => key === 'module' || key === 'tensors';

class Layer extends Module {
  readonly #spec: LayerSpec;
  readonly #options: object;
  /** By their names in JavaScript. One that the layer lacks is missing. */
  readonly #tensors: Partial<Record<string, Tensor>>;
  #isDisposed = false;
  #changes = 0;

  constructor(spec: LayerSpec, args: readonly unknown[]) {
    super();
    const { name } = (this.#spec = spec);
    const fixed = spec.tensors && `the options of this ${name} are fixed; make a new module`;
    this.#options = buildOptions(spec.Options, name, args, fixed);
    this.#tensors = call(name, { options: this.#options }, { results: 'pinned' });
    for (const [, tensor] of this.ownTensors()) asParameter(tensor);
  }

  get options(): object {
    return this.#options;
  }

  set options(_: unknown) {
    refuse(`${this.#spec.name}.options`, 'the builder is fixed; set one of its options, or make a new module');
  }

  /** Gives a layer's class its methods, and its tensors as properties. */
  static define(prototype: object, { name, tensors = [], methods }: LayerSpec): void {
    for (const [method, declared] of Object.entries(methods)) {
      const [operator = '', ...parameters] = declared.split(' ');
      const given = parameters.filter((key) => !isOwn(key));
      const options = { caller: `${name}.${method}` };
      const value = function (this: Layer, ...args: unknown[]): unknown {
        const rest = [...listedArguments(options.caller, given, args)];
        this.#checkAlive(options.caller);
        const own: Record<string, unknown> = { module: this.#options, tensors: this.#tensors };
        tracer()?.enters(this);
        tracer()?.watch(this.#tensors, () => this.#changes);
        const result = invoke(
          operator,
          parameters,
          parameters.map((key) => (isOwn(key) ? own[key] : rest.shift())),
          options,
        );
        tracer()?.leaves(this, result);
        return result;
      };
      singleCalls.add(Object.defineProperty(value, 'length', { value: given.length }));
      Object.defineProperty(prototype, method, { value, writable: true, configurable: true });
    }
    for (const key of tensors.map(camelCase)) {
      Object.defineProperty(prototype, key, {
        get(this: Layer): Tensor | null {
          this.#checkAlive(`${name}.${key}`);
          const tensor = this.#tensors[key];
          return tensor ? lend(tensor) : null;
        },
        set(this: Layer, value: unknown): void {
          this.#assign(`${name}.${key}`, key, value);
        },
      });
    }
  }

  /** Makes each option a property, as in PyTorch: `loss.reduction = 'sum'`. */
  static exposeOptions(prototype: object, sample: Layer): void {
    const names = optionNames(sample.#options);
    for (const option of names.filter((key) => !(key in prototype))) {
      const access = function (this: Layer, ...value: unknown[]): unknown {
        return Reflect.apply(Reflect.get(this.#options, option) as () => unknown, this.#options, value);
      };
      Object.defineProperty(prototype, option, { get: access, set: access });
    }
    const { name, tensors = [] } = sample.#spec;
    refuseUnknownProperties(prototype, name, [...new Set([...names, ...tensors.map(camelCase)])]);
  }

  #checkAlive(caller: string): void {
    if (this.#isDisposed) refuse(caller, 'the module has been disposed');
  }

  #assign(caller: string, key: string, value: unknown): void {
    this.#checkAlive(caller);
    const old = this.#tensors[key];
    if (old && value === old) return;
    const args = { name: key, shape: old?.shape, [key]: value };
    const next = call<Tensor | null>('replaceTensor', args, { caller, results: 'pinned' });
    this.#tensors[key] = next ? asParameter(next) : undefined;
    this.#changes++;
    if (old) release(old);
  }

  protected override ownTensors(): [string, Tensor][] {
    return (this.#spec.tensors ?? []).flatMap((key) => {
      const tensor = this.#tensors[camelCase(key)];
      return tensor ? [[key, tensor]] : [];
    });
  }

  protected override heading(): string {
    const { name } = this.#spec;
    return this.#isDisposed ? `${name}(<disposed>)` : call(`${name}.toString`, { options: this.#options });
  }

  protected override disposeOwn(): void {
    for (const [, tensor] of this.ownTensors()) release(tensor);
    this.#isDisposed = this.#spec.tensors !== undefined;
  }
}

/** The class that the package exports for a layer. The generated code gives it its type. */
export function layerClass(spec: LayerSpec): unknown {
  let hasOptions = false;
  class Exported extends Layer {
    constructor(...args: unknown[]) {
      super(spec, args);
      // Their names are known only once Kernlet is ready.
      if (!hasOptions) Layer.exposeOptions(Exported.prototype, this);
      hasOptions = true;
    }
  }
  Layer.define(Exported.prototype, spec);
  return Object.defineProperty(Exported, 'name', { value: spec.name });
}
