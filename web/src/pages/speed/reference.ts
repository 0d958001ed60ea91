export type Times = Readonly<Record<string, number>>;

export interface Reference {
  readonly machine: string;
  /** Milliseconds, by workload. */
  readonly times: Times;
}

/** The manual's own measurement of the same calls, from the first table of its browser results. */
export async function loadReference(): Promise<Reference> {
  const { default: manual } = await import('../../../../docs/performance.md?raw');
  const section = manual.slice(manual.indexOf('<!-- results: browser -->'));
  const lines = /(^\|.*\n)+/m.exec(section)?.[0].trim().split('\n') ?? [];
  const [header = [], , ...rows] = lines.map((line) => line.split('|').map((cell) => cell.trim()));
  const column = header.indexOf('Kernlet pinned');
  return {
    machine: /^Measured on ([^;]+)/m.exec(section)?.[1] ?? '',
    times: Object.fromEntries(rows.map((row) => [row[1] ?? '', parseFloat(row[column] ?? '')])),
  };
}
