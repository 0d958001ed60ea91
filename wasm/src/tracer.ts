// While `compile` traces a function, the rest of the package tells it what that function reads.
import type { Block } from './tensor/block.js';
import type { TensorData } from './tensor/dtype.js';

export interface Tracer {
  /** The trace holds only while `state` gives what it gives now. A `subject` is watched once. */
  watch(subject: object, state: () => unknown): void;
  readsBlock(block: Block): void;
  /** Anything with `data` and a shape. */
  readsPlain(tensor: object): void;
  readsArray(array: TensorData): void;
  /** Round each `forward`. */
  enters(module: object): void;
  leaves(module: object, result: unknown): void;
}

let active: Tracer | undefined;

export const tracer = (): Tracer | undefined => active;

export function withTracer<Result>(next: Tracer | undefined, body: () => Result): Result {
  const before = active;
  active = next;
  try {
    return body();
  } finally {
    active = before;
  }
}
