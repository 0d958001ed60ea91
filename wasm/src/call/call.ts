import { listedArguments } from '../arguments.js';
import { refuse } from '../error.js';
import { runtime } from '../native.js';
import { Tensor } from '../tensor/tensor.js';
import { lastReply, offer, Refusal } from './host.js';
import { currentScope } from './scopes.js';
import { Snapshotter, type Snapshot } from './snapshot.js';

/** C++ names things in snake_case. Quoted text is the user's, and stays as it is. */
function inCamelCase(reason: string): string {
  const quotedOrJoint = /"(?:\\.|[^"\\])*"|([a-z\d])_([a-z])/g;
  return reason.replace(quotedOrJoint, (quoted, last?: string, first?: string) =>
    last && first ? last + first.toUpperCase() : quoted,
  );
}

/** Offers `value` to C++, runs `enter`, and gives the reply. A refusal is thrown. */
export function exchange(
  caller: string,
  value: Snapshot,
  enter: () => void,
  results?: Tensor[],
  out?: object,
): unknown {
  offer(value, results, out);
  try {
    enter();
    const reply = lastReply();
    return reply instanceof Refusal ? refuse(caller, inCamelCase(reply.reason)) : reply;
  } finally {
    // Lets go of the caller's arrays.
    offer(undefined);
  }
}

export interface CallOptions {
  /** What messages name, if not the operator. */
  caller?: string;
  /**
   * Where the new tensors live: in JavaScript's memory, or in WebAssembly's until they are disposed of or collected. By
   * default they belong to the open scope, and are plain if there is none.
   */
  results?: 'plain' | 'pinned';
}

function addressOf(caller: string, name: string): number {
  const { native, operators } = runtime(caller);
  let address = operators.get(name);
  if (address === undefined) operators.set(name, (address = exchange(caller, name, native._find_operator) as number));
  return address;
}

/** Calls the operator `name` with `values` for its parameters, which messages call by their `keys`. */
export function invoke(
  name: string,
  keys: readonly string[],
  values: readonly unknown[],
  options?: CallOptions,
): unknown {
  const caller = options?.caller ?? name;
  const address = addressOf(caller, name);
  const taker = new Snapshotter(caller);
  const snapshot = taker.arguments(keys, values);
  if (!taker.finish()) return invoke(name, keys, values, options);

  const scope = options?.results ? undefined : currentScope();
  const keepsResults = scope !== undefined || options?.results === 'pinned';
  const results: Tensor[] = [];
  const enter = (): void => {
    runtime().native._call_operator(address, keepsResults);
  };
  try {
    const reply = exchange(caller, snapshot, enter, results, taker.out);
    for (const result of results) {
      if (scope) Tensor.blockOf(result)?.joinScope(scope);
      else Tensor.blockOf(result)?.freeWith(result);
    }
    return reply;
  } catch (error) {
    for (const result of results) result.dispose();
    throw error;
  }
}

/** The same, with the arguments in order under their names. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- C++ decides the type.
export function call<Result>(name: string, args: object, options?: CallOptions): Result {
  return invoke(name, Object.keys(args), Object.values(args), options) as Result;
}

/** The function that the package exports for an operator. The generated code gives it its type. */
export function operator(name: string, parameters: string): never {
  const keys = parameters.split(' ');
  const wrapper = (...args: unknown[]): unknown => invoke(name, keys, listedArguments(name, keys, args));
  return Object.defineProperties(wrapper, { name: { value: name }, length: { value: keys.length } }) as never;
}

/** Makes each function a method of tensors too. */
export function addMethods(functions: Record<string, (input: never, ...rest: never[]) => unknown>): void {
  for (const [name, own] of Object.entries(functions)) {
    // As in PyTorch, `x.where(condition, other)` is `where(condition, x, other)`.
    const place = name === 'where' ? 1 : 0;
    const value = function (this: Tensor, ...args: unknown[]): unknown {
      args.splice(place, 0, this);
      return Reflect.apply(own, undefined, args);
    };
    Object.defineProperty(value, 'length', { value: own.length - 1 });
    Object.defineProperty(Tensor.prototype, name, { value, writable: true, configurable: true });
  }
}
