import { call } from '../call/call.js';
import { tagOf } from '../error.js';
import { livingModules } from '../nn/living.js';
import { entriesOf, walk } from '../nn/module.js';
import { parametersMade } from '../nn/parameter.js';
import type { Block } from '../tensor/block.js';
import { Tensor } from '../tensor/tensor.js';
import { withTracer, type Tracer } from '../tracer.js';

/** The bits of a typed array, in words if it allows that, which compare four times as fast. */
function bitsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array | Uint8Array {
  if (byteLength === 0) return new Uint8Array();
  const isAligned = (byteOffset | byteLength) % 4 === 0;
  return isAligned
    ? new Int32Array(buffer, byteOffset, byteLength / 4)
    : new Uint8Array(buffer, byteOffset, byteLength);
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** A typed array up to this length is taken for settings, and a longer one for a buffer. */
const MOST_SETTINGS = 256;

/** As `entriesOf`, and also those of a Set, of a short typed array, or of any class's instance. */
function fieldsOf(holder: object): [string, unknown][] {
  if (holder instanceof Set) return Object.entries([...holder]);
  const isShort = ArrayBuffer.isView(holder) && (holder as Uint8Array).length <= MOST_SETTINGS;
  return isShort || tagOf(holder) === 'Object' ? Object.entries(holder) : entriesOf(holder);
}

function areSame(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at] && !Object.is(a[at], b[at])) return false;
  return true;
}

/** What a trace has read beside its inputs, and so what its plan is good for. */
export class Dependencies implements Tracer {
  readonly #checks = new Map<object, () => boolean>();
  /** Each module's key within the outermost one, if the steps are to be named. */
  readonly #keys: Map<object, string> | undefined;
  readonly #ran = new Set<object>();
  /** The fields of each module that the trace has used, and of what is within it, when they were first met. */
  readonly #fields = new Map<object, Map<string, unknown>>();
  /** The scopes that were open before the trace. A tensor of any other is the trace's own. */
  readonly #outerScopes: readonly Set<Block>[];

  constructor(outerScopes: readonly Set<Block>[], namesSteps: boolean) {
    this.#outerScopes = outerScopes;
    this.#keys = namesSteps ? new Map() : undefined;
    this.watch(parametersMade, parametersMade);
  }

  get hold(): boolean {
    for (const check of this.#checks.values()) if (!check()) return false;
    return true;
  }

  watch(subject: object, state: () => unknown): void {
    const seen = state();
    if (!this.#checks.has(subject)) this.#checks.set(subject, () => state() === seen);
  }

  readsBlock(block: Block): void {
    if (!block.scope || this.#outerScopes.includes(block.scope)) this.watch(block, () => block.changes);
  }

  readsPlain(tensor: object): void {
    if (this.#checks.has(tensor)) return;
    const parts = (): unknown[] => {
      const { data, shape, dims } = tensor as Record<string, unknown>;
      return [data, String(shape ?? dims)];
    };
    const [data] = parts();
    this.#watchItems(tensor, parts);
    this.readsArray(data as ArrayBufferView);
  }

  /** JavaScript cannot tell when an array is written to, so it is compared with a copy. */
  readsArray(array: ArrayBufferView | unknown[]): void {
    if (this.#checks.has(array)) return;
    const items = (): Int32Array | Uint8Array | unknown[] => (Array.isArray(array) ? array : bitsOf(array));
    const seen = items().slice();
    this.#checks.set(array, () => areSame(items(), seen));
  }

  #watchItems(subject: object, items: () => unknown[]): void {
    const seen = items();
    this.#checks.set(subject, () => areSame(items(), seen));
  }

  enters(module: object): void {
    this.#ran.add(module);
    this.#noteFields(module);
    if (!this.#keys || this.#keys.has(module)) return;
    this.#keys.set(module, '');
    walk(module, (key, part) => this.#keys?.set(part, key));
  }

  #noteFields(holder: object): void {
    if (this.#fields.has(holder) || holder instanceof Tensor) return;
    this.#fields.set(holder, new Map(fieldsOf(holder)));
    // Only lists, plain objects and modules are followed: an instance of another class may lead anywhere.
    for (const [, part] of entriesOf(holder)) if (isObject(part)) this.#noteFields(part);
  }

  /** Whether the trace has read `part`, or anything within it. */
  #hasRead(part: unknown, seen: Set<object>): boolean {
    if (!isObject(part) || seen.has(part)) return false;
    seen.add(part);
    const subject = (part instanceof Tensor && Tensor.blockOf(part)) || part;
    if (this.#checks.has(subject) || this.#ran.has(part)) return true;
    return entriesOf(part).some(([, inner]) => this.#hasRead(inner, seen));
  }

  /** Takes the fields as the function has left them, since a `forward` may store a grid that it makes once. */
  finish(): void {
    for (const module of livingModules()) if (this.#hasRead(module, new Set())) this.#noteFields(module);
    for (const [holder, before] of this.#fields) {
      // Neither is a setting: a number that the function changes itself, such as a count of calls, or a tensor that it
      // has no use for, such as the last frame.
      const isIgnored = ([key, value]: [string, unknown]): boolean =>
        value instanceof Tensor
          ? !this.#ran.has(holder) && !this.#hasRead(value, new Set()) && before.get(key) === value
          : !isObject(value) && !Object.is(value, before.get(key) ?? value);
      const own = fieldsOf(holder)
        .filter(isIgnored)
        .map(([key]) => key);
      this.#watchItems({}, () => {
        // A module's `forward` is not among its fields, but may be assigned.
        const items: unknown[] = [Object.getOwnPropertyDescriptor(holder, 'forward')?.value];
        for (const [key, value] of fieldsOf(holder)) if (!own.includes(key)) items.push(key, value);
        return items;
      });
    }
    this.#fields.clear();
    this.#ran.clear();
  }

  leaves(module: object, result: unknown): void {
    const name = this.#keys?.get(module);
    if (name && result instanceof Tensor)
      withTracer(undefined, () => call<unknown>('label', { tensors: [result], name }));
  }
}
