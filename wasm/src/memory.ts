import { ownArguments } from './arguments.js';
import { call } from './call/call.js';
import { currentScope, inNewScope } from './call/scopes.js';
import { refuse, refuseValue, tagOf } from './error.js';
import { isThenable, tensorsIn } from './held.js';
import { runtime } from './native.js';
import { Tensor, type DTypeOf, type TensorLike } from './tensor/tensor.js';

const SCOPE_ENDED = 'was disposed when its scope ended; return it from the scope, or pin() it';
const NOT_SYNCHRONOUS = 'expected a synchronous function, got an async one; await before the scope or after it';

/**
 * Runs `fn` with its results kept in WebAssembly memory, so that a chain of calls copies nothing. They are freed at the
 * end, also on a throw. Those that `fn` returns, alone or inside arrays and objects, become plain tensors.
 * @param fn Must be synchronous.
 * @example const small = scope(() => adaptiveMaxPool2d(gridSample(image, grid), 8));
 */
export function scope<Result>(fn: () => Result extends PromiseLike<unknown> ? never : Result, ...extra: []): Result {
  ownArguments('scope', { fn }, extra);
  if (typeof fn !== 'function') refuseValue('scope', 'fn', 'a function', fn);
  if (tagOf(fn).startsWith('Async')) refuse('scope', NOT_SYNCHRONOUS);
  const outer = currentScope();
  return inNewScope(SCOPE_ENDED, (results) => {
    const returned: unknown = fn();
    if (isThenable(returned)) refuse('scope', NOT_SYNCHRONOUS);
    for (const kept of results.size > 0 ? tensorsIn(returned) : []) {
      const block = Tensor.blockOf(kept);
      if (!block || !results.has(block)) continue;
      if (outer && block.isTraced) block.joinScope(outer);
      else Tensor.copyOut('scope', kept);
    }
    return returned as Result;
  });
}

/**
 * A copy of `input` that stays in WebAssembly memory, outliving any scope, until it is disposed of or collected. Calls
 * then read it in place: pin weights, a fixed grid, or a frame that `write()` refills.
 */
export function pin<T extends TensorLike>(input: T, ...extra: []): Tensor<DTypeOf<T>> {
  return call('pin', ownArguments('pin', { input }, extra), { results: 'pinned' });
}

export interface MemoryUse {
  /** Live tensors in WebAssembly memory: pinned, in an open scope, or in a module. Shared elements count once. */
  tensors: number;
  /** The bytes of their elements. */
  bytes: number;
  /** The most that `bytes` has been, counting the copies that calls make of plain tensors. */
  peakBytes: number;
  /** The size of the WebAssembly heap. It grows on demand and never shrinks. */
  heapBytes: number;
}

/** What is in WebAssembly memory now. */
export function memory(...extra: []): MemoryUse {
  const use = call<Omit<MemoryUse, 'heapBytes'>>('memory', ownArguments('memory', {}, extra));
  return { ...use, heapBytes: runtime().native.wasmMemory.buffer.byteLength };
}
