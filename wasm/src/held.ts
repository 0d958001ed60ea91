// Finds the tensors that a value holds, so that a scope can spare them.
import { tagOf } from './error.js';
import { tensorsOfBuilder } from './options/builder.js';
import { Tensor } from './tensor/tensor.js';

const MOST_LISTED_ITEMS = 1024;

/** Calls `add` with each value that `holder` holds. Getters are not run. */
function forEachHeld(holder: object, add: (held: unknown) => void): void {
  // By its tag, since one from another frame is no instance of this frame's class.
  if (['Map', 'Set'].includes(tagOf(holder)) && 'forEach' in holder) {
    (holder as Map<unknown, unknown>).forEach((value, key) => {
      add(value);
      add(key);
    });
  }
  tensorsOfBuilder(holder).forEach(add);
  // Listing the keys of a long array would make a string of each index.
  if (Array.isArray(holder) && holder.length > MOST_LISTED_ITEMS) holder.forEach(add);
  else for (const key of Reflect.ownKeys(holder)) add(Object.getOwnPropertyDescriptor(holder, key)?.value);
  // As of `Object.create(defaults)`. A class's prototype holds only methods.
  const parent = Object.getPrototypeOf(holder) as object | null;
  if (parent && !Object.hasOwn(parent, 'constructor')) add(parent);
}

/** Every tensor in `root`, to any depth. */
export function tensorsIn(root: unknown): Tensor[] {
  if (root instanceof Tensor) return [root as Tensor];
  const tensors: Tensor[] = [];
  const holders = new Set<object>();
  const add = (held: unknown): void => {
    if (held instanceof Tensor) tensors.push(held as Tensor);
    else if (Object(held) === held && !ArrayBuffer.isView(held)) holders.add(held as object);
  };
  add(root);
  for (const holder of holders) forEachHeld(holder, add);
  return tensors;
}

export const isThenable = (value: unknown): boolean =>
  typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
