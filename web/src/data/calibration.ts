import { range } from './cells';

type Numbers = Float32Array | Float64Array;

const GROUPS = 10;

const meanOver = (rows: readonly number[], values: Numbers): number =>
  rows.reduce((sum, row) => sum + (values[row] ?? NaN), 0) / rows.length;

/** The mean count beside the mean rate, in groups of rows from the lowest rate to the highest. Equal rates stay together. */
export function calibration(rates: Numbers, counts: Numbers) {
  const sorted = rates.toSorted();
  const limits = range(GROUPS).map((group) => sorted[Math.ceil(((group + 1) * sorted.length) / GROUPS) - 1] ?? NaN);
  const groups = limits.map((): number[] => []);
  rates.forEach((rate, row) => groups[limits.findIndex((limit) => rate <= limit)]?.push(row));
  return groups
    .map((rows) => ({ predicted: meanOver(rows, rates), observed: meanOver(rows, counts) }))
    .filter(({ predicted }) => Number.isFinite(predicted));
}
