export type Times = Readonly<Record<string, number>>;

export interface Reference {
  readonly machine: string;
  /** Milliseconds, by workload. */
  readonly times: Times;
}

/** The benchmark's recorded times of the same calls. */
export async function loadReference(): Promise<Reference> {
  const { machine, times } = await import('../../../../bench/results/browser.json');
  const pinned = Object.entries(times).map(([name, forms]) => [name, forms['Kernlet: pinned'].best] as const);
  return { machine, times: Object.fromEntries(pinned) };
}
