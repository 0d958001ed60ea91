// A user's value may have getters, be a proxy, or change. An exception that unwinds through WebAssembly damages it, so
// C++ is given only these copies, which run no code of the user's.
import { describe, MAX_TEXT, tagOf } from './error.js';
import { isArrayOrTyped, readPlain, type PlainTensor } from './input.js';
import { Kind } from './native.js';
import { Resident } from './resident.js';
import { Tensor } from './tensor.js';

export interface Composite {
  kind: Kind.List | Kind.Record | Kind.Builder | Kind.Other;
  items?: Snapshot[];
  keys?: string[];
  /** The value in words, unless its items give them. */
  text?: string;
  /** The address of a builder's C++ struct. */
  handle?: number;
}

export type Snapshot = undefined | null | boolean | number | string | PlainTensor | Resident | Composite;

/** Deep enough for an array inside options. */
const MAX_DEPTH = 3;
const MAX_ITEMS = 2 ** 20;

/** Lets builders give their own snapshots. Each returns undefined for any other value. */
export const snapshotters: ((value: object, taker: Snapshotter) => Snapshot)[] = [];

/** A string is only compared with names, or quoted in a message. */
const shorten = (text: string): string => text.slice(0, MAX_TEXT);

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
  /** What to do after the last of the user's code has run, and before WebAssembly is entered. */
  readonly finishers: (() => void)[] = [];

  /** The tensors that have been met. */
  readonly tensors: (PlainTensor | Resident)[] = [];

  constructor(readonly caller: string) {}

  take(value: unknown, name: string, depth = 0): Snapshot {
    if (value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean') return value;
    if (typeof value === 'string') return shorten(value);
    if (typeof value === 'bigint') return Number(value);
    const taken = typeof value === 'object' && depth < MAX_DEPTH ? this.#takeObject(value, name, depth) : undefined;
    if (isTensorSnapshot(taken)) this.tensors.push(taken);
    return taken ?? { kind: Kind.Other, text: describe(value) };
  }

  record(value: object, keys: string[], depth = 0): Composite {
    const items = keys.map((key) => this.take((value as Record<string, unknown>)[key], key, depth));
    return { kind: Kind.Record, keys, items, text: 'an object' };
  }

  #takeObject(value: object, name: string, depth: number): Snapshot {
    const block = Tensor.blockOf(value);
    if (block) return block;
    if (value instanceof Resident) return value;
    if (isArrayOrTyped(value)) return this.#takeList(value, name, depth);
    for (const take of snapshotters) {
      const own = take(value, this);
      if (own) return own;
    }
    if ('data' in value && ('shape' in value || 'dims' in value)) {
      const { data, shape, dims, dtype, type } = value as Record<string, unknown>;
      return readPlain(this.caller, name, data, shape ?? dims, shape ? dtype : type);
    }
    if (tagOf(value) !== 'Object') return undefined;
    const keys = keysOf(value);
    return this.#spend(keys.length) ? this.record(value, keys.map(shorten), depth + 1) : undefined;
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
