import { ownArguments } from '../arguments.js';
import { call, invoke } from '../call/call.js';
import { refuse } from '../error.js';
import type { Block } from '../tensor/block.js';
import { tracer } from '../tracer.js';
import { Tensor, type DTypeOf, type TensorLike } from '../tensor/tensor.js';

let made = 0;

/** @internal A new parameter may have taken the place of one that a compiled function reads. */
export const parametersMade = (): number => made;

/** @internal Makes a pinned tensor a module's. */
export function asParameter<T extends Tensor>(pinned: T): T {
  const block = Tensor.blockOf(pinned);
  if (block) block.isParameter = true;
  if (!tracer()) made++;
  return pinned;
}

/**
 * A copy of `initial` that belongs to the module whose field holds it, and is in its state dict. It serves for
 * PyTorch's parameters and for its buffers.
 * @example gain = parameter(ones([1]));
 */
export function parameter<T extends TensorLike>(initial: T, ...extra: []): Tensor<DTypeOf<T>> {
  const args = ownArguments('parameter', { initial }, extra);
  return asParameter(call<Tensor<DTypeOf<T>>>('pin', args, { caller: 'parameter', results: 'pinned' }));
}

/** @internal */
export const isParameter = (value: object): value is Tensor => Tensor.blockOf(value)?.isParameter === true;

/** @internal For a parameter that the user is given. */
export function lend(tensor: Tensor): Tensor {
  const block = Tensor.blockOf(tensor);
  if (block) block.isLent = true;
  return tensor;
}

/** @internal Takes a parameter out of WebAssembly memory. If the user may hold it, it lives on as a plain tensor. */
export function release(tensor: Tensor): void {
  const block = Tensor.blockOf(tensor);
  if (block?.isLent) Tensor.copyOut('dispose', tensor);
  else block?.free();
}

/** @internal Copies each source into its target, which has its number of elements, or refuses and changes none. */
export function load(entries: readonly { key: string; target: Tensor; source: unknown }[]): void {
  const options = { caller: 'loadStateDict', results: 'pinned' } as const;
  const steps: Tensor[] = [];
  const step = (name: string, keys: string[], values: unknown[]): Tensor => {
    steps.push(invoke(name, keys, values, options) as Tensor);
    return steps.at(-1) as Tensor;
  };
  try {
    const copies = entries.map(({ key, target, source }) => {
      const block = Tensor.blockOf(target) as Block;
      if (block.fate) refuse(options.caller, `the module's ${JSON.stringify(key)} ${block.fate}`);
      const converted = step('to', [JSON.stringify(key), 'dtype'], [source, block.dtype]);
      return [block, Tensor.blockOf(step('reshape', ['input', 'shape'], [converted, block.shape])) as Block] as const;
    });
    for (const [block, copy] of copies) block.takeElements(copy);
  } finally {
    for (const tensor of steps) tensor.dispose();
  }
}
