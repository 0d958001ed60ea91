import { refuse } from './error.js';
import { lastReply, offer, Refusal } from './host.js';
import { runtime } from './native.js';
import { callInParts, type Run } from './parts.js';
import { Snapshotter } from './snapshot.js';
import { Tensor } from './tensor.js';

const AFTER_OPTIONS = 'expected the options to be the last argument, got more; put them all, by name, in one object';

/** The results of each open `scope()`, the innermost last. */
export const openScopes: Tensor[][] = [];

/** C++ names things in snake_case. Quoted text is the user's, and stays as it is. */
function inCamelCase(reason: string): string {
  const quotedOrJoint = /"(?:\\.|[^"\\])*"|([a-z\d])_([a-z])/g;
  return reason.replace(quotedOrJoint, (quoted, last?: string, first?: string) =>
    last && first ? last + first.toUpperCase() : quoted,
  );
}

/** What C++ has just sent. A refusal is thrown. */
export function receive(caller: string): unknown {
  const result = lastReply();
  if (result instanceof Refusal) refuse(caller, inCamelCase(result.reason));
  return result;
}

/** Decides where a new tensor lives. */
type Settle = (caller: string, result: Tensor) => void;

const asResident: Settle = (_, result) => {
  Tensor.keep(result);
};

const asPlain: Settle = (caller, result) => {
  Tensor.copyOut(caller, result);
};

const inScope: Settle = (_, result) => {
  Tensor.keep(result);
  openScopes[openScopes.length - 1]?.push(result);
};

function invoke(name: string, args: object, settle: Settle): unknown {
  const { native, functions } = runtime(name);
  let index = functions.get(name);
  if (index === undefined) {
    offer(name);
    functions.set(name, (index = native._find_function()));
  }
  const taker = new Snapshotter(name);
  const snapshot = taker.record(args, Object.keys(args));
  for (const finish of taker.finishers) finish();

  const run: Run = (given, results) => {
    offer(given, results);
    try {
      native._call_function(index);
      return receive(name);
    } finally {
      // Lets go of the caller's arrays.
      offer(undefined);
    }
  };
  const inParts = settle === asPlain ? callInParts(name, snapshot, taker.tensors, run) : undefined;
  if (inParts !== undefined) return inParts;

  const results: Tensor[] = [];
  try {
    const result = run(snapshot, results);
    for (const tensor of results) settle(name, tensor);
    return result;
  } catch (error) {
    for (const result of results) result.dispose();
    throw error;
  }
}

/** `extra` is what came after the options: a call ported from Python would otherwise lose its stride in silence. */
function refuseExtra(caller: string, extra: readonly unknown[]): void {
  for (const argument of extra) if (argument !== undefined) refuse(caller, AFTER_OPTIONS);
}

/**
 * Calls the function that wasm/bindings binds as `name`. `args` holds its arguments in order, under the names that
 * messages give them. The tensors in the result are plain, or belong to the open scope.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- C++ decides the type.
export function call<Result>(name: string, args: object, extra: readonly unknown[] = []): Result {
  refuseExtra(name, extra);
  return invoke(name, args, openScopes.length > 0 ? inScope : asPlain) as Result;
}

/** As `call`, for a tensor that stays in WebAssembly memory until it is disposed of. */
export function callResident(name: string, args: object): Tensor {
  return invoke(name, args, asResident) as Tensor;
}

/** As `call`, for tensors that are plain even inside a scope. */
export function callPlain(name: string, args: object, extra: readonly unknown[] = []): unknown {
  refuseExtra(name, extra);
  return invoke(name, args, asPlain);
}
