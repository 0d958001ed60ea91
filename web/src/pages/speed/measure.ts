import { prepare } from '../../../../bench/calls.ts';
import { workloads } from '../../../../bench/workloads.ts';
import { meanTime, median } from '../../data/timing';

const WARM_UP_MS = 100;
const BATCH_MS = 25;
const BATCHES = 5;

/** The median time of one of the benchmark's workloads, on pinned tensors, in milliseconds. */
export function measureWorkload(name: string): number {
  const workload = workloads.find((candidate) => candidate.name === name);
  if (!workload) throw new Error(`There is no workload ${name}.`);
  const prepared = prepare(workload, 'pinned');
  const meanOver = (budget: number): number => meanTime(() => prepared.run(), budget);
  try {
    meanOver(WARM_UP_MS);
    return median(Array.from({ length: BATCHES }, () => meanOver(BATCH_MS)));
  } finally {
    prepared.dispose();
  }
}
