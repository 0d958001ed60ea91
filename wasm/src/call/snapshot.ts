// A user's value may have getters, be a proxy, or change. An exception that unwinds through WebAssembly damages it, so
// C++ is given only these copies, which run no code of the user's.
import { describe, refuse, refuseValue, tagOf } from '../error.js';
import { lengthOf } from '../tensor/dtype.js';
import { readTensorLike } from '../tensor/foreign.js';
import { isArrayOrTyped, type PlainTensor } from '../tensor/input.js';
import { Kind } from '../native.js';
import { Block, Resident } from '../tensor/block.js';
import { tracer } from '../tracer.js';
import { isTensorLike, Tensor } from '../tensor/tensor.js';

export interface Composite {
  kind: Kind.List | Kind.Record | Kind.Builder | Kind.Other;
  items?: readonly Snapshot[];
  keys?: readonly string[];
  /** The value in words, unless its items give them. */
  text?: string;
  /** The address of a builder's C++ type. */
  handle?: number;
}

export type Snapshot = undefined | null | boolean | number | bigint | string | PlainTensor | Resident | Composite;

/** Deep enough for an array inside options. */
const MAX_DEPTH = 3;
const MAX_ITEMS = 2 ** 20;

/** Lets builders give their own snapshots. Each returns undefined for any other value. */
export const snapshotters: ((value: object, taker: Snapshotter) => Snapshot)[] = [];

const needs64Bits = (value: bigint): boolean =>
  !Number.isSafeInteger(Number(value)) && BigInt.asIntN(64, value) === value;

export function keysOf(value: object): string[] {
  const keys = Object.keys(value);
  // Options may also be inherited, or be the getters of a class.
  let level: unknown = Object.getPrototypeOf(value);
  for (let depth = 0; level && level !== Object.prototype && depth < 16; depth++) {
    for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if ((property.enumerable || property.get) && key !== '__proto__' && !keys.includes(key)) keys.push(key);
    }
    level = Object.getPrototypeOf(level);
  }
  return keys;
}

/** Takes the snapshots of one call. */
export class Snapshotter {
  #itemsLeft = MAX_ITEMS;
  /** The tensors that have been met. */
  readonly #tensors: (PlainTensor | Resident)[] = [];
  /** The `out` option as it was given, and as it was read. */
  out: object | undefined;
  #outSnapshot: Snapshot;

  constructor(readonly caller: string) {}

  take(value: unknown, name: string, depth = 0): Snapshot {
    if (value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean') return value;
    if (typeof value === 'string') return value;
    if (typeof value === 'bigint') return needs64Bits(value) ? value : Number(value);
    const taken = typeof value === 'object' && depth < MAX_DEPTH ? this.#takeObject(value, name, depth) : undefined;
    if (isTensorSnapshot(taken)) this.#tensors.push(taken);
    if (taken instanceof Block) tracer()?.readsBlock(taken);
    else if (isTensorSnapshot(taken) && taken.kind === Kind.PlainTensor) tracer()?.readsPlain(value);
    return taken ?? { kind: Kind.Other, text: describe(value) };
  }

  record(value: object, keys: readonly string[], depth = 0): Composite {
    const items = keys.map((key) => {
      const item = (value as Record<string, unknown>)[key];
      return key === 'out' && depth === 1 && typeof item === 'object' && item
        ? this.#takeOut(item)
        : this.take(item, key, depth);
    });
    return { kind: Kind.Record, keys, items, text: 'an object' };
  }

  /** The arguments of a call, as a record of their names. */
  arguments(keys: readonly string[], values: readonly unknown[]): Composite {
    return { kind: Kind.Record, keys, items: keys.map((key, index) => this.take(values[index], key)) };
  }

  /**
   * For after the last of the user's code has run, which may have changed what was read before it. False if the snapshot
   * must be taken again, since a getter has asked for a tensor's `data` and so moved its elements.
   */
  finish(): boolean {
    for (const tensor of this.#tensors) {
      if (tensor.kind === Kind.Resident) {
        if (!tensor.handle && !tensor.fate) return false;
      } else if (lengthOf(tensor.data) !== tensor.count) {
        refuse(this.caller, `the data of ${tensor.name} was detached or resized during the call`);
      }
    }
    if (this.#outSnapshot instanceof Block) this.#outSnapshot.prepareToWrite(this.caller);
    return true;
  }

  /** An image is taken as a tensor of `[height, width, 4]`. */
  #takeOut(value: object): Snapshot {
    const { width, height } = value as Record<string, unknown>;
    const given = 'data' in value && width !== undefined ? { data: value.data, shape: [height, width, 4] } : value;
    const taken = this.take(given, 'out', 1);
    // The result would go into a copy of an array of a narrow type, of a strided view or of plain numbers.
    if (isTensorSnapshot(taken) && taken.kind === Kind.PlainTensor && taken.data !== Reflect.get(given, 'data')) {
      refuseValue(this.caller, 'out', "a contiguous tensor with a typed array of the result's type", value);
    }
    this.out = value;
    return (this.#outSnapshot = taken);
  }

  #takeObject(value: object, name: string, depth: number): Snapshot {
    const block = Tensor.blockToRead(value);
    if (block) return block;
    // Before the rarer kinds, since most arguments are tensors.
    if (value instanceof Tensor) return readTensorLike(this.caller, name, value);
    if (value instanceof Resident) return value;
    if (isArrayOrTyped(value)) return this.#takeList(value, name, depth);
    for (const take of snapshotters) {
      const own = take(value, this);
      if (own) return own;
    }
    if (isTensorLike(value)) return readTensorLike(this.caller, name, value);
    if (tagOf(value) !== 'Object') return undefined;
    const keys = keysOf(value);
    return this.#spend(keys.length) ? this.record(value, keys, depth + 1) : undefined;
  }

  #takeList(value: ArrayLike<unknown>, name: string, depth: number): Snapshot {
    const length = value.length;
    if (!this.#spend(length)) {
      return { kind: Kind.Other, text: `${describe(value)}, past the limit of ${MAX_ITEMS} items in one call` };
    }
    const items: Snapshot[] = [];
    for (let index = 0; index < length; index++) {
      const item = value[index];
      items.push(typeof item === 'number' ? item : this.take(item, `${name}[${index}]`, depth + 1));
    }
    return { kind: Kind.List, items, text: Array.isArray(value) ? undefined : describe(value) };
  }

  #spend(count: number): boolean {
    if (!(count <= this.#itemsLeft)) return false;
    this.#itemsLeft -= count;
    return true;
  }
}

export function isTensorSnapshot(value: Snapshot): value is PlainTensor | Resident {
  return typeof value === 'object' && (value?.kind === Kind.PlainTensor || value?.kind === Kind.Resident);
}

export function describeSnapshot(value: Snapshot): string {
  if (typeof value !== 'object' || value === null) return describe(value);
  if (value.kind === Kind.Resident && !value.handle) return value.fate;
  return isTensorSnapshot(value) ? 'a tensor' : (value.text ?? describe(value.items));
}
