import { call, callResident, openScopes } from './call.js';
import { refuse, refuseValue, tagOf } from './error.js';
import { runtime } from './native.js';
import { Tensor, type DTypeOf, type TensorLike } from './tensor.js';

const SCOPE_ENDED = 'was disposed when its scope ended; return it from the scope, or pin() it';
const NOT_SYNCHRONOUS = 'expected a synchronous function, got an async one; await before the scope or after it';

/** `root` and every object in it, to any depth. Getters are not run. */
function objectsIn(root: unknown): Set<unknown> {
  const seen = new Set([root]);
  const add = (member: unknown): void => {
    if (typeof member === 'object') seen.add(member);
  };
  for (const value of seen) {
    if (typeof value !== 'object' || value === null || value instanceof Tensor || ArrayBuffer.isView(value)) continue;
    if (Array.isArray(value) || value instanceof Map || value instanceof Set) value.forEach(add);
    else for (const key of Reflect.ownKeys(value)) add(Object.getOwnPropertyDescriptor(value, key)?.value);
  }
  return seen;
}

/**
 * Runs `fn` with its results kept in WebAssembly memory, so that a chain of calls copies nothing. They are freed at the
 * end, also on a throw. Those that `fn` returns, alone or inside arrays and objects, become plain tensors.
 * @param fn Must be synchronous.
 * @example const small = scope(() => adaptiveMaxPool2d(gridSample(image, grid), 8));
 */
export function scope<Result>(fn: () => Result extends PromiseLike<unknown> ? never : Result): Result {
  if (typeof fn !== 'function') refuseValue('scope', 'fn', 'a function', fn);
  if (tagOf(fn).startsWith('Async')) refuse('scope', NOT_SYNCHRONOUS);
  const results: Tensor[] = [];
  openScopes.push(results);
  try {
    const returned: unknown = fn();
    if (typeof (returned as Partial<PromiseLike<unknown>> | undefined)?.then === 'function') {
      refuse('scope', NOT_SYNCHRONOUS);
    }
    if (results.length > 0 && typeof returned === 'object') {
      const kept = objectsIn(returned);
      for (const result of results) if (kept.has(result)) Tensor.copyOut('scope', result);
    }
    return returned as Result;
  } finally {
    openScopes.pop();
    for (const result of results) Tensor.blockOf(result)?.free(SCOPE_ENDED);
  }
}

/**
 * A copy of `input` that stays in WebAssembly memory, outliving any scope, until its `dispose()` is called. Calls then
 * read it in place: pin weights, a fixed grid, or a frame that `write()` refills.
 */
export function pin<T extends TensorLike>(input: T): Tensor<DTypeOf<T>> {
  return callResident('pin', { input }) as Tensor<DTypeOf<T>>;
}

export interface MemoryUse {
  /** Live tensors in WebAssembly memory: pinned, in an open scope, or in a module. Shared elements count once. */
  tensors: number;
  /** The bytes of their elements. */
  bytes: number;
  /** The size of the WebAssembly heap. It grows on demand and never shrinks. */
  heapBytes: number;
}

/** What is in WebAssembly memory now. */
export function memory(): MemoryUse {
  const use = call<Omit<MemoryUse, 'heapBytes'>>('memory', {});
  return { ...use, heapBytes: runtime().native.wasmMemory.buffer.byteLength };
}
