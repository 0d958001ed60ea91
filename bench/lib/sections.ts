// The parts of a report that the native and the browser benchmark have in common.
import { work, type Workload } from '../workloads.ts';
import { bestOf, median, preparation, type Row, withFresh } from './arena.ts';
import type { Command, Entrant } from './protocol.ts';
import { digits, percent, type Table } from './report.ts';

/** Rates against the limit that binds: the multiply-add peak, or a plain copy of as many bytes. */
export function efficiency(
  rows: Row<Workload>[],
  kernlet: Entrant<Workload>,
  callForm: string,
  moduleForm: string,
): Table {
  const limitMs = ({ times: all }: Row) => Math.max(all['multiply-add']?.best ?? 0, all.copy?.best ?? 0);
  const share = (form: string) => (row: Row) => limitMs(row) / bestOf(row, kernlet, form) || NaN;
  const cells = (row: Row<Workload>) => {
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
  return { caption: "Against the core's limits, measured in the same rounds:", rows: rows.map(cells) };
}

/** Starts each entrant afresh, in turns: the median milliseconds until it has finished one call of `workload`. */
export async function firstResults(entrants: Entrant<Workload>[], workload: Workload, repeats: number) {
  const starts = entrants.map((entrant) => ({ entrant, samples: [] as number[] }));
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const { entrant, samples } of starts) {
      const callOnce: Command[] = [
        preparation(entrant, workload, entrant.forms(workload)[0] ?? '', workload.name),
        { action: 'time', slot: workload.name, calls: 1 },
      ];
      samples.push(await withFresh(entrant, ({ startMs }) => Promise.resolve(startMs), callOnce));
    }
  }
  return starts.map(({ entrant, samples }) => ({ name: entrant.name, value: median(samples) }));
}
