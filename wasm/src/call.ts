import { ARRAYS, copyData, DTYPES, lengthOf, type DType } from './dtype.js';
import { OUT_OF_MEMORY, refuse, unknownOption } from './error.js';
import { countOf, type PlainTensor } from './input.js';
import { heap, runtime } from './native.js';
import { Block } from './resident.js';
import { describeSnapshot, Snapshotter } from './snapshot.js';
import { Tensor } from './tensor.js';

/** A failure, which C++ returns rather than throws. */
class Refusal {
  constructor(readonly reason: string) {}
}

const AFTER_OPTIONS = 'expected the options to be the last argument, got more; name each in one object: { stride: 2 }';

/** The tensors that the running call has produced. */
let fresh: Tensor[] = [];

/** The results of each open `scope()`, the innermost last. */
export const openScopes: Tensor[][] = [];

const dtypeAt = (index: number): DType => DTYPES[index] ?? 'uint8';

/** What C++ asks of JavaScript. None of it throws, or runs code of the user's. */
export const host = {
  refusal: (reason: string) => new Refusal(reason),
  outOfMemory: () => new Refusal(OUT_OF_MEMORY),
  describe: describeSnapshot,
  unknownOption,
  // Copied first, as a decoder refuses shared memory.
  text: (address: number, length: number): string =>
    new TextDecoder('utf-8', { ignoreBOM: true }).decode(new Uint8Array(heap(), address, length).slice()),

  copyIn: ({ data, dtype, count }: PlainTensor, address: number): boolean => {
    if (lengthOf(data) !== count) return false;
    copyData(new ARRAYS[dtypeAt(dtype)](heap(), address, count), data);
    return true;
  },

  adopt: (handle: number, address: number, dtype: number, sizesAddress: number, rank: number): Tensor => {
    const shape: number[] = [];
    for (const size of new BigInt64Array(heap(), sizesAddress, rank)) shape.push(Number(size));
    const result = new Tensor(new Block(handle, address, dtypeAt(dtype), countOf(shape)), shape);
    fresh.push(result);
    return result;
  },
};

/** C++ names things in snake_case. Quoted text is the user's, and stays as it is. */
function inCamelCase(reason: string): string {
  const quotedOrJoint = /"(?:\\.|[^"\\])*"|([a-z\d])_([a-z])/g;
  return reason.replace(quotedOrJoint, (quoted, last?: string, first?: string) =>
    last && first ? last + first.toUpperCase() : quoted,
  );
}

/** Throws the refusal that C++ returned, if it did. */
export function unwrap(caller: string, result: unknown): unknown {
  if (result instanceof Refusal) refuse(caller, inCamelCase(result.reason));
  return result;
}

function invoke(name: string, args: object, settle: (result: Tensor) => void): unknown {
  const { native, functions } = runtime(name);
  const index = functions.get(name) ?? refuse(name, 'the .wasm file is from another version of Kernlet');
  const taker = new Snapshotter(name);
  const snapshot = taker.record(args, Object.keys(args));
  for (const finish of taker.finishers) finish();

  const results: Tensor[] = (fresh = []);
  try {
    const result = unwrap(name, native.call(index, snapshot));
    results.forEach(settle);
    return result;
  } catch (error) {
    for (const result of results) result.dispose();
    throw error;
  } finally {
    fresh = [];
  }
}

/**
 * Calls the function that wasm/bindings binds as `name`. `args` holds its arguments in order, under the names that
 * messages give them. The tensors in the result are plain, or belong to the open scope. `extra` is what came after
 * the options: a call ported from Python would otherwise lose its stride or padding in silence.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- C++ decides the type.
export function call<Result>(name: string, args: object, extra: readonly unknown[] = []): Result {
  if (extra.some((argument) => argument !== undefined)) refuse(name, AFTER_OPTIONS);
  return invoke(name, args, (result) => {
    const scope = openScopes.at(-1);
    if (scope) {
      Tensor.keep(result);
      scope.push(result);
    } else {
      Tensor.copyOut(name, result);
    }
  }) as Result;
}

/** As `call`, for a tensor that stays in WebAssembly memory until it is disposed of. */
export function callResident(name: string, args: object): Tensor {
  return invoke(name, args, (result) => {
    Tensor.keep(result);
  }) as Tensor;
}

/** As `call`, for tensors that are plain even inside a scope. */
export function callPlain(name: string, args: object): unknown {
  return invoke(name, args, (result) => {
    Tensor.copyOut(name, result);
  });
}
