import { prepare } from '../../../../tests/bench/calls.ts';
import { workloads } from '../../../../tests/bench/workloads.ts';
import { timeRepeated } from '../../data/timing';

const WARM_UP_MS = 100;
const BATCH_MS = 25;
const BATCHES = 5;

/** The median time of one of the benchmark's workloads, on pinned tensors, in milliseconds. */
export function measureWorkload(name: string): number {
  const workload = workloads.find((candidate) => candidate.name === name);
  if (!workload) throw new Error(`There is no workload ${name}.`);
  const prepared = prepare(workload, 'pinned');
  const meanOver = (budget: number): number => timeRepeated(() => prepared.run(), budget).milliseconds;
  try {
    meanOver(WARM_UP_MS);
    const times = Array.from({ length: BATCHES }, () => meanOver(BATCH_MS));
    return times.sort((first, second) => first - second)[(BATCHES - 1) / 2] ?? NaN;
  } finally {
    prepared.dispose();
  }
}
