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
export function timeRepeated<T>(run: () => T, budget = 2): Timed<T> {
  const value = run();
  const start = performance.now();
  let calls = 0;
  do {
    run();
    calls++;
  } while (performance.now() - start < budget);
  return { value, milliseconds: (performance.now() - start) / calls };
}
