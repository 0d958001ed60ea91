// Nothing that a caller gives is dropped in silence: a call ported from Python would lose its stride or its alpha.
import { describe, refuse, unknownOption } from './error.js';

/** `map` and `reduce` pass these after an item. */
export function withoutIndexAndArray(args: readonly unknown[]): readonly unknown[] {
  const own = args.length - 2;
  if (own < 1) return args;
  const [item, index, array] = [args[own - 1], args[own], args[own + 1]];
  return Array.isArray(array) && typeof index === 'number' && array[index] === item ? args.slice(0, own) : args;
}

/**
 * Refuses what a function got after its parameters, `names`. The exception is the index and the array that `map` and
 * `reduce` pass after an item: the result is `args` without them.
 */
export function listedArguments(
  caller: string,
  names: readonly string[],
  args: readonly unknown[],
): readonly unknown[] {
  const own = withoutIndexAndArray(args);
  if (own !== args && own.length <= names.length) return own;
  if (args.length <= names.length) return args;
  const surplus = args.slice(names.length).find((argument) => argument !== undefined);
  if (surplus === undefined) return args;
  const last = names.at(-1);
  return refuse(
    caller,
    last === 'options'
      ? 'expected the options to be the last argument, got more; put them all, by name, in one object'
      : `expected ${last ? `no argument after ${last}` : 'no arguments'}, got ${describe(surplus)}`,
  );
}

/** The same for a function that has its arguments by name, and `extra` after them. */
export function ownArguments<Args extends object>(caller: string, args: Args, extra: readonly unknown[]): Args {
  if (extra.length === 0) return args;
  const names = Object.keys(args);
  const own = listedArguments(caller, names, [...(Object.values(args) as unknown[]), ...extra]);
  return Object.fromEntries(names.map((name, at) => [name, own[at]])) as Args;
}

/**
 * Lets `check` refuse an assignment to a property that `prototype` lacks. Sealing the instances would not do, since
 * outside strict mode that fails in silence too.
 */
export function checkNewProperties(prototype: object, check: (key: string, instance: unknown) => void): void {
  const guard = new Proxy(Object.create(Object.getPrototypeOf(prototype) as object) as object, {
    set(inherited, key, value, receiver): boolean {
      if (typeof key === 'string' && !(key in inherited)) check(key, receiver);
      return Reflect.set(inherited, key, value, receiver);
    },
  });
  Object.setPrototypeOf(prototype, guard);
}

export function refuseUnknownProperties(prototype: object, caller: string, options: readonly string[]): void {
  checkNewProperties(prototype, (key, instance) => {
    // A subclass may have properties of its own.
    if (Object.getPrototypeOf(instance) === prototype) refuse(caller, unknownOption(key, options));
  });
}
