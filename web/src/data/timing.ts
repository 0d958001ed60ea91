export interface Timed<T> {
  readonly value: T;
  readonly milliseconds: number;
}

export function timeOnce<T>(run: () => T): Timed<T> {
  const start = performance.now();
  const value = run();
  return { value, milliseconds: performance.now() - start };
}

/** The mean over `budget` milliseconds of calls, for work too short for a browser's coarse clock. */
export function meanTime(run: () => unknown, budget: number): number {
  const start = performance.now();
  let calls = 0;
  let elapsed = 0;
  while (elapsed < budget) {
    // Reading the clock takes about as long as a small call, so it is read ever less often.
    for (const end = calls + 1 + (calls >> 2); calls < end; calls++) run();
    elapsed = performance.now() - start;
  }
  return elapsed / calls;
}

/** The lower middle one. A pause for garbage collection or compiling does not move it. */
export const median = (times: readonly number[]): number =>
  times.toSorted((first, second) => first - second)[(times.length - 1) >> 1] ?? NaN;
