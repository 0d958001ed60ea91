// Kernlet on several threads against itself on one.
import type { Workload } from '../workloads.ts';
import { bestOf, label, median, type Row } from './arena.ts';
import type { Contestant, Entrant } from './protocol.ts';
import { digits, every, times } from './report.ts';
import { figures, type Section } from './sections.ts';

const isComputeBound = ({ name }: Workload) => /^(deconv-(?!depthwise)|grid-bicubic|poisson-full)/.test(name);

/** So many copies of `one` that run at the same time and share nothing: what the machine allows as many threads. */
export function copiesOf(one: Entrant, form: string, count: number): Entrant {
  async function start(): Promise<Contestant> {
    const copies: [Contestant, ...Contestant[]] = [await one.start()];
    while (copies.length < count) copies.push(await one.start());
    return {
      ...copies[0],
      async send(command) {
        const answers = await Promise.all(copies.map((copy) => copy.send(command)));
        if (command.action !== 'time') return answers[0];
        // Their rates add up.
        return 1 / (answers as number[]).reduce((rate, ms) => rate + 1 / ms, 0);
      },
      close: async () => void (await Promise.all(copies.map((copy) => copy.close()))),
    };
  }
  return {
    name: `${count} processes`,
    start,
    forms: (workload) => (count > 1 && isComputeBound(workload) ? [form] : []),
  };
}

/** `more` adds columns. */
export function threadScaling(
  rows: Row[],
  [one, several, copies]: [Entrant, Entrant, Entrant],
  form: string,
  more: (row: Row) => Record<string, string> = () => ({}),
): Section {
  const roundsOf = (row: Row, entrant: Entrant) => row.times[label(entrant, form)]?.rounds ?? [];
  function speedUp(row: Row, entrant = several): number {
    const alone = roundsOf(row, one);
    const paired = roundsOf(row, entrant).slice(0, alone.length);
    return median(paired.map((ms, round) => (alone[round] ?? NaN) / ms));
  }
  const cells = (row: Row) => ({
    Workload: row.workload.name,
    'One thread': digits(bestOf(row, one, form)),
    [several.name]: digits(bestOf(row, several, form)),
    'Best turns': times(bestOf(row, one, form) / bestOf(row, several, form)),
    'Median round': times(speedUp(row)),
    [copies.name]: times(speedUp(row, copies)),
    ...more(row),
  });
  const computeBound = rows.filter(({ workload }) => isComputeBound(workload));
  return {
    table: {
      caption: 'Threads: milliseconds a call, their speed-up, and that of separate processes in the median round:',
      rows: rows.map(cells),
    },
    targets: [
      ...every('Threads on compute-bound workloads, median round', figures(computeBound, speedUp), { min: 1.7 }),
      ...every('Threads make no call slower, within noise, median round', figures(rows, speedUp), { min: 0.95 }),
    ],
  };
}
