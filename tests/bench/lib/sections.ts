// The parts of a report that the native and the browser benchmark have in common.
import { work, type Workload } from '../workloads.ts';
import { bestOf, median, preparation, type Row, withFresh } from './arena.ts';
import type { Command, Contestant, Entrant } from './protocol.ts';
import { digits, every, type Figure, mebibytes, percent, type Table, type Target } from './report.ts';

export interface Section {
  table: Table;
  targets: Target[];
}

export const figures = (rows: Row[], value: (row: Row) => number): Figure[] =>
  rows.map((row) => ({ name: row.workload.name, value: value(row) })).filter((figure) => Number.isFinite(figure.value));

const matching = (rows: Row[], names: RegExp) => rows.filter(({ workload }) => names.test(workload.name));
export const isTiny = ({ workload }: Row): boolean => workload.name.startsWith('tiny');

/** Rates against the limit that binds: the multiply-add peak, or a plain copy of as many bytes. */
export function efficiency(rows: Row[], kernlet: Entrant, callForm: string, moduleForm: string): Section {
  const limitMs = ({ times: all }: Row) => Math.max(all['multiply-add']?.best ?? 0, all.copy?.best ?? 0);
  const share = (form: string) => (row: Row) => limitMs(row) / bestOf(row, kernlet, form) || NaN;
  const cells = (row: Row) => {
    const { flops, bytes } = work(row.workload);
    const [amount, unit] = limitMs(row) === row.times.copy?.best ? [bytes, 'GB/s'] : [flops, 'GFLOP/s'];
    return {
      Workload: row.workload.name,
      Kernlet: digits(amount / 1e6 / bestOf(row, kernlet, callForm)),
      Limit: digits(amount / 1e6 / limitMs(row)),
      Unit: unit,
      'Of the limit': percent(share(callForm)(row)),
      'As a module': percent(share(moduleForm)(row)),
    };
  };
  const dense = figures(matching(rows, /^deconv-(dcgan|unet|decoder)$/), share(moduleForm));
  return {
    table: { caption: "Against the core's limits, measured in the same rounds:", rows: rows.map(cells) },
    targets: every('dcgan, unet and decoder as modules, of the multiply-add peak', dense, { min: 0.75 }, percent),
  };
}

/** Starts each entrant afresh: the time until it has finished `small`, and its peak memory once it has run `large`. */
export async function coldStarts(
  entrants: Entrant[],
  choose: (entrant: Entrant) => [Workload, Workload],
  repeats: number,
) {
  const starts = entrants.map((entrant) => ({ entrant, samples: [] as number[], peakBytes: NaN }));
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const start of starts) {
      const { entrant } = start;
      const [small, large] = choose(entrant);
      const callOnce = (workload: Workload): Command[] => [
        preparation(entrant, workload, entrant.forms(workload)[0] ?? '', workload.name),
        { action: 'time', slot: workload.name, calls: 1 },
      ];
      const measure = async (contestant: Contestant) => {
        start.samples.push(contestant.startMs);
        if (repeat > 0) return;
        for (const command of callOnce(large)) await contestant.send(command);
        start.peakBytes = await contestant.peakBytes();
      };
      await withFresh(entrant, measure, callOnce(small));
    }
  }
  return {
    firstResultMs: (entrant: Entrant) => median(starts.find((start) => start.entrant === entrant)?.samples ?? []),
    rows: starts.map(({ entrant, samples, peakBytes }) => ({
      Library: entrant.name,
      'First result, ms': digits(median(samples)),
      'Peak memory, MiB': mebibytes(peakBytes),
      'Memory measured on': choose(entrant)[1].name,
    })),
  };
}
