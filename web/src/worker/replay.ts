/** The most steps of a descent that a page shows. */
export const MAX_STEPS = 500;

export interface Progress<Step> {
  /** The start, and each step up to the one asked for. */
  readonly history: readonly Step[];
  readonly current: Step;
  /** Whether the descent takes no step after these. */
  readonly converged: boolean;
}

/** Gives a descent as it was after any number of steps, and takes each step only once. */
export function replay<Step>(descent: Iterator<Step, void>): (steps: number) => Progress<Step> {
  const taken: Step[] = [];
  return (steps) => {
    // One step ahead, to know whether there is one.
    while (taken.length <= steps + 1) {
      const next = descent.next();
      if (next.done) break;
      taken.push(next.value);
    }
    const history = taken.slice(0, steps + 1);
    const current = history.at(-1);
    if (current === undefined) throw new Error('The descent could not start.');
    return { history, current, converged: history.length === taken.length };
  };
}

/** `make`, run again only when its plain-data argument differs from the last one. */
export function keepLatest<Input, Output>(make: (input: Input) => Promise<Output>): (input: Input) => Promise<Output> {
  let kept: { key: string; output: Output } | undefined;
  return async (input) => {
    const key = JSON.stringify(input);
    if (kept?.key !== key) kept = { key, output: await make(input) };
    return kept.output;
  };
}
