import { ownArguments } from '../arguments.js';
import { currentScope } from '../call/scopes.js';
import { refuse, refuseValue, tagOf } from '../error.js';
import { Tensor, type FloatTensor, type TensorLike } from '../tensor/tensor.js';
import { Module } from './module.js';

/** A module whose `forward` takes one value. */
export type Stage = Module & { forward(input: never): unknown };

const isStage = (value: unknown): value is Stage => value instanceof Module && 'forward' in value;

/**
 * Gives each module the result of the one before it, which is then freed. Their keys are "0", "1" and so on, or those
 * of an object.
 * @example new Sequential(new Conv2d(3, 16, 3), new ReLU())
 */
export class Sequential extends Module {
  readonly [index: number]: Stage;

  static {
    // The tree prints it, and a minifier would change it.
    Object.defineProperty(this, 'name', { value: 'Sequential' });
  }

  constructor(...modules: readonly Stage[]);
  constructor(named: Readonly<Record<string, Stage>>);
  constructor(...args: readonly unknown[]) {
    super();
    const [first] = args;
    const isNamed = args.length === 1 && tagOf(first) === 'Object' && !(first instanceof Module);
    for (const [key, module] of Object.entries(isNamed ? (first as object) : args)) this.#add(key, module);
  }

  #add(key: string, value: unknown): void {
    if (!isStage(value)) refuseValue('Sequential', `item ${key}`, 'a module with a forward method', value);
    Object.defineProperty(this, key, { value, enumerable: true, writable: true, configurable: true });
  }

  #stages(): Stage[] {
    return Object.values(this).filter(isStage);
  }

  get length(): number {
    return this.#stages().length;
  }

  [Symbol.iterator](): Iterator<Stage> {
    return this.#stages().values();
  }

  /** Adds a module at the end. */
  append(module: Stage, ...extra: []): this {
    ownArguments('append', { module }, extra);
    this.#add(String(this.length), module);
    return this;
  }

  forward<T extends TensorLike>(input: T, ...extra: []): FloatTensor<T> {
    ownArguments('Sequential.forward', { input }, extra);
    const scope = currentScope();
    if (Object.hasOwn(this, -1)) refuse('Sequential.forward', 'an index cannot be negative; use [length - 1]');
    let value: unknown = input;
    for (const stage of this.#stages()) {
      const previous = value;
      value = stage.forward(previous as never);
      const block = previous !== input && previous instanceof Tensor ? Tensor.blockOf(previous) : undefined;
      // Anything but a tensor may hold the previous one.
      if (block && scope?.has(block) && value instanceof Tensor && value !== previous) block.free();
    }
    return value as FloatTensor<T>;
  }
}
