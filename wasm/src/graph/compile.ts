import { ownArguments, withoutIndexAndArray } from '../arguments.js';
import { call } from '../call/call.js';
import { allScopes, inNewScope } from '../call/scopes.js';
import { refuse, refuseValue, tagOf } from '../error.js';
import { isThenable } from '../held.js';
import { dtypeOfData } from '../tensor/dtype.js';
import { isTensorLike, type Tensor, type TensorLike } from '../tensor/tensor.js';
import { tracer, withTracer } from '../tracer.js';
import { Dependencies } from './dependencies.js';
import { Handle } from './handle.js';
import { stepsFrom, type NativeStep, type Step } from './steps.js';

/** A tensor, or arrays and objects of them. */
export type TensorTree = TensorLike | readonly TensorTree[] | { readonly [key: string]: TensorTree };

type Given<Inputs> = { [Index in keyof Inputs]: Inputs[Index] | TensorLike };

/** What `compile` gives. */
export interface Compiled<Inputs extends readonly unknown[], Result> {
  (...inputs: Given<Inputs>): Result;
  /** Runs unfused, and gives each step that depends on an input. */
  inspect(...inputs: Given<Inputs>): Step[];
  /** Frees its plans now. The tensors and modules that the function reads are left alone. Harmless twice. */
  dispose(): void;
  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void;
}

const CALLER = 'compile';
const TRACE_ENDED = 'was made while compile() traced a function, and ended with that trace';
const MAX_DEPTH = 64;

/** Adds the tensors of `tree` to `leaves`, and gives what builds the same tree of others. */
function flatten(tree: unknown, leaves: unknown[], depth = 0): (tensors: Tensor[]) => unknown {
  if (tree === undefined || tree === null) return () => tree;
  if (isTensorLike(tree)) {
    const index = leaves.push(tree) - 1;
    return (tensors) => tensors[index];
  }
  if (isThenable(tree)) refuse(CALLER, 'expected a synchronous function, got an async one');
  if (depth === MAX_DEPTH || !['Array', 'Object'].includes(tagOf(tree))) {
    refuseValue(CALLER, 'the result', 'a tensor, or arrays and objects of them', tree);
  }
  const parts = Object.entries(tree).map(([key, part]) => [key, flatten(part, leaves, depth + 1)] as const);
  if (Array.isArray(tree)) return (tensors) => parts.map(([, build]) => build(tensors));
  return (tensors) => Object.fromEntries(parts.map(([key, build]) => [key, build(tensors)]));
}

interface Plan {
  key: string;
  dependencies: Dependencies;
  build: (tensors: Tensor[]) => unknown;
}

function keyOf(inputs: readonly unknown[]): string {
  const describe = (input: unknown): string => {
    const { shape, dims, dtype, type } = Object(input) as Record<string, unknown>;
    // Asking for a resident tensor's data would move it.
    const elements: unknown = dtype ?? type ?? dtypeOfData(Reflect.get(Object(input) as object, 'data'));
    return [shape ?? dims, elements].map(String).join(' ');
  };
  return inputs.map(describe).join(';');
}

class CompiledFunction {
  readonly #function: (...inputs: Tensor[]) => unknown;
  readonly handle = new Handle(call('newPlans', {}, { caller: CALLER }), 'freePlans');
  /** By their places among C++'s. */
  #plans: (Plan | undefined)[] = [];

  constructor(traced: (...inputs: Tensor[]) => unknown) {
    this.#function = traced;
  }

  run(inputs: readonly unknown[]): unknown {
    const handle = this.handle.live(CALLER, 'function');
    // Inside another trace, its calls become a part of that graph.
    if (tracer()) return this.#function(...(inputs as Tensor[]));
    const key = keyOf(inputs);
    const replay = (plan: Plan): [unknown] | undefined => {
      const outputs = call<Tensor[] | null>('replay', { handle, inputs }, { caller: CALLER });
      return outputs ? [plan.build(outputs)] : undefined;
    };
    const known = this.#plans.find((plan) => plan?.key === key);
    const isStale = known?.dependencies.hold === false;
    const replayed = known && !isStale ? replay(known) : undefined;
    if (replayed) return replayed[0];

    if (known) this.#plans = [];
    const plan = this.#trace(inputs, { forgets: known !== undefined, namesSteps: false }, (outputs, traced) => {
      const place = call<number>('addPlan', { handle, outputs }, { caller: CALLER });
      return (this.#plans[place] = { key, ...traced });
    });
    return replay(plan)?.[0];
  }

  inspect(inputs: readonly unknown[]): Step[] {
    const finish = (outputs: unknown[]): NativeStep[] =>
      call('inspectTrace', { outputs, inputs }, { caller: 'inspect', results: 'plain' });
    return stepsFrom(this.#trace(inputs, { forgets: false, namesSteps: true }, finish));
  }

  #trace<Result>(
    inputs: readonly unknown[],
    { forgets, namesSteps }: { forgets: boolean; namesSteps: boolean },
    finish: (outputs: unknown[], traced: Omit<Plan, 'key'>) => Result,
  ): Result {
    const args = { handle: this.handle.live(CALLER, 'function'), inputs, forgets };
    const dependencies = new Dependencies(allScopes(), namesSteps);
    return inNewScope(TRACE_ENDED, () => {
      const placeholders = call<Tensor[]>('beginTrace', args, { caller: CALLER });
      try {
        const outputs: unknown[] = [];
        const build = withTracer(dependencies, () => {
          const built = flatten(this.#function(...placeholders), outputs);
          // A result may be a constant that no call has read.
          call('label', { tensors: outputs, name: '' }, { caller: CALLER });
          return built;
        });
        dependencies.finish();
        return finish(outputs, { dependencies, build });
      } finally {
        call('stopTrace', {});
      }
    });
  }
}

/**
 * Records the calls that `fn` makes for each set of input shapes, and replays them fused, in one call into WebAssembly.
 * It traces again when a weight changes. `fn` may not read the values of what depends on its inputs.
 * @example const fast = compile((x) => model.forward(x));
 */
export function compile<Inputs extends readonly TensorLike[] = Tensor[], Result extends TensorTree = Tensor>(
  fn: (...inputs: Inputs) => Result,
  ...extra: []
): Compiled<Inputs, Result> {
  ownArguments(CALLER, { fn }, extra);
  if (typeof fn !== 'function') refuseValue(CALLER, 'fn', 'a function', fn);
  const compiled = new CompiledFunction(fn as unknown as (...inputs: Tensor[]) => unknown);
  compiled.handle.freeWith(compiled);
  const dispose = (): void => {
    compiled.handle.free();
  };
  return Object.assign((...inputs: unknown[]) => compiled.run(withoutIndexAndArray(inputs)) as Result, {
    inspect: (...inputs: unknown[]) => compiled.inspect(inputs),
    dispose,
    [Symbol.dispose]: dispose,
  }) as unknown as Compiled<Inputs, Result>;
}
