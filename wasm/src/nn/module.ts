import { ownArguments } from '../arguments.js';
import { call } from '../call/call.js';
import { currentScope, inNewScope } from '../call/scopes.js';
import { refuse, refuseValue, tagOf } from '../error.js';
import { isThenable, tensorsIn } from '../held.js';
import { Tensor, type TensorLike } from '../tensor/tensor.js';
import { tracer } from '../tracer.js';
import { noteLiving } from './living.js';
import { isParameter, lend, load, release } from './parameter.js';

export interface LoadStateDictOptions {
  /** Comes before each of the module's keys, as `module.` does after `DataParallel`. Other keys are ignored. */
  prefix?: string | undefined;
  /** Whether a missing or an unexpected key is refused. Default: `true`. */
  strict?: boolean | undefined;
}

/** What a load that is not strict has left out. */
export interface IncompatibleKeys {
  missingKeys: string[];
  unexpectedKeys: string[];
}

const FORWARD_ENDED = 'was freed when the forward() that made it ended; return it, keep it in a field, or pin() it';

/** @internal Marks a `forward` that makes one call, and so needs no scope. */
export const singleCalls = new WeakSet<object>();

type Forward = (...args: unknown[]) => unknown;

/** `forward`, with its intermediates in a scope of their own. */
function scoped(module: Module, forward: Forward): Forward {
  return (...args) => {
    const outer = currentScope();
    tracer()?.enters(module);
    return inNewScope(FORWARD_ENDED, (results) => {
      const returned = forward.apply(module, args);
      if (isThenable(returned)) refuse('forward', 'expected a tensor, got a promise; declare forward() as async');
      // What the module or a part of it has stored, such as a cached grid, outlives every scope.
      for (const stored of tensorsIn(module)) {
        if (Tensor.blockOf(stored)?.scope) Tensor.copyOut('forward', stored);
      }
      // An argument may be a list that it has added to.
      for (const kept of tensorsIn([returned, args])) {
        const block = Tensor.blockOf(kept);
        if (!block || !results.has(block)) continue;
        if (outer) block.joinScope(outer);
        else Tensor.copyOut('forward', kept);
      }
      tracer()?.leaves(module, returned);
      return returned;
    });
  };
}

/** @internal The fields of a module, or the items of an array, a plain object or a Map that serves as a list or a dict of them. */
export function entriesOf(holder: unknown): [string, unknown][] {
  if (holder instanceof Map) return [...(holder as Map<unknown, unknown>)].map(([key, value]) => [String(key), value]);
  const isPlain =
    tagOf(holder) === 'Object' && [Object.prototype, null].includes(Object.getPrototypeOf(holder) as null);
  return holder instanceof Module || Array.isArray(holder) || isPlain ? Object.entries(holder as object) : [];
}

/** @internal Calls `visit` with every module and parameter below `holder`, but not within a module that it returns false for. */
export function walk(
  holder: object,
  visit: (key: string, part: Module | Tensor) => unknown,
  prefix = '',
  above = [holder],
): void {
  for (const [name, value] of entriesOf(holder)) {
    if (typeof value !== 'object' || !value || above.includes(value)) continue;
    const key = prefix + name;
    if (isParameter(value)) visit(key, value);
    else if (!(value instanceof Module) || visit(key, value) !== false)
      walk(value, visit, `${key}.`, [...above, value]);
  }
}

/**
 * The base of a model and of its parts. Its fields give PyTorch's keys: each may hold a module, a `parameter()`, or an
 * array or an object of them. A `forward` method frees its intermediates when it returns. Modules run as in `eval()`.
 */
export class Module {
  constructor() {
    const forward: unknown = Reflect.get(this, 'forward');
    if (!singleCalls.has(forward as object)) noteLiving(this);
    if (typeof forward === 'function' && tagOf(forward) === 'Function' && !singleCalls.has(forward)) {
      Object.defineProperty(this, 'forward', {
        value: scoped(this, forward as Forward),
        writable: true,
        configurable: true,
      });
    }
  }

  /** @internal The tensors that a layer keeps outside its fields, by their keys. */
  protected ownTensors(): [string, Tensor][] {
    return [];
  }

  /** @internal The module's own line of the tree. */
  protected heading(): string {
    return this.constructor === Module ? 'Module' : this.constructor.name;
  }

  /** @internal */
  protected disposeOwn(): void {
    // A compiled function's plans hold the weights too.
    for (const field of Object.values(this))
      if (typeof field === 'function') (field as Partial<Disposable>)[Symbol.dispose]?.();
  }

  #parameters(): Map<string, Tensor> {
    const found = new Map(this.ownTensors());
    walk(this, (key, part) => {
      if (part instanceof Tensor) found.set(key, part);
      else for (const [name, tensor] of part.ownTensors()) found.set(`${key}.${name}`, tensor);
    });
    return found;
  }

  /** The module's own parameters and buffers, under PyTorch's keys. Writing to one changes the module. */
  stateDict(...extra: []): Record<string, Tensor> {
    ownArguments('stateDict', {}, extra);
    return Object.fromEntries([...this.#parameters()].map(([key, tensor]) => [key, lend(tensor)]));
  }

  /**
   * Copies `tensors` into the module's own, converted to their types. If it refuses, it lists every key that is missing,
   * unexpected or of another shape, and has changed nothing.
   * @example model.loadStateDict(readTorch(bytes).tensors, { prefix: 'state_dict.' })
   */
  loadStateDict(
    tensors: Readonly<Record<string, TensorLike>> | ReadonlyMap<string, TensorLike>,
    options?: LoadStateDictOptions,
    ...extra: []
  ): IncompatibleKeys {
    const caller = 'loadStateDict';
    ownArguments(caller, { tensors, options }, extra);
    if (!['Object', 'Map'].includes(tagOf(tensors))) refuseValue(caller, 'tensors', 'an object of tensors', tensors);
    const given = new Map<string, unknown>(tensors instanceof Map ? tensors : Object.entries(tensors));
    const shapeOf = ([key, tensor]: [string, unknown]): unknown => {
      const { shape, dims } = Object(tensor) as Record<string, unknown>;
      const advice = key === 'tensors' ? "; give the file's tensors, as in readTorch(bytes).tensors" : '';
      return shape ?? dims ?? refuse(caller, `expected ${JSON.stringify(key)} to be a tensor${advice}`);
    };
    const own = this.#parameters();
    const lists = {
      ownKeys: [...own.keys()],
      ownShapes: [...own].map(shapeOf),
      keys: [...given.keys()],
      shapes: [...given].map(shapeOf),
    };
    const leftOut = call<IncompatibleKeys>('matchKeys', { ...lists, options }, { caller });
    const prefix = options?.prefix ?? '';
    const found = [...own].filter(([key]) => given.has(prefix + key));
    load(found.map(([key, target]) => ({ key, target, source: given.get(prefix + key) })));
    return leftOut;
  }

  /** Does nothing, since there is no other mode. */
  eval(...extra: []): this {
    ownArguments('eval', {}, extra);
    return this;
  }

  /** Frees the module and its parts now. A tensor that was read from a layer or by `stateDict()` lives on as a plain one. */
  dispose(): void {
    this.disposeOwn();
    walk(this, (_, part) => {
      if (part instanceof Tensor) release(part);
      else part.disposeOwn();
    });
  }

  /** Lets `using` dispose of the module. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The tree of modules, as libtorch prints it. */
  toString(): string {
    return this.#tree([this]);
  }

  #tree(above: Module[]): string {
    let lines = '';
    const print = (key: string, part: Module | Tensor): boolean => {
      if (part instanceof Module) lines += `\n(${key}): ${part.#tree([...above, part])}`;
      return false;
    };
    walk(this, print, '', above);
    return lines ? `${this.heading()}(${lines.replaceAll('\n', '\n  ')}\n)` : this.heading();
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
