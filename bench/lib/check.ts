// Whether two contestants computed the same thing. Accuracy itself is the tests' job.
import type { Workload } from '../workloads.ts';
import type { Entrant } from './protocol.ts';

/** How far a value may be from the right one. The first three add up. */
export interface Allowance {
  absolute?: number;
  relative?: number;
  /** A share of the largest right value. */
  ofLargest?: number;
  /** The share of the values that may be further off. */
  strays?: number;
}

export function workloadAllowance(workload: Workload, { codeError = 0 }: Entrant<Workload>): Allowance {
  // Gradients range from millionths, for a mean, to thousands, for a grid.
  if (workload.backward) return { ofLargest: 1e-5 };
  switch (workload.op) {
    case 'quantizedConcat':
      return { absolute: codeError };
    case 'adaptiveMaxPool2d':
      return {};
    case 'adaptiveMaxPool2dWithIndices':
      // A peer that pools one axis at a time may pick another of two equal maxima.
      return { strays: 1e-5 };
    case 'gridSample':
      // Coordinates near 1000 are rounded to 1e-4 of a pixel, in a different order by each library.
      return { absolute: 2e-3, strays: workload.options.mode === 'nearest' ? 1e-3 : 0 };
    default:
      return { absolute: 1e-3, relative: 1e-4 };
  }
}

/** Says how two outputs differ, or gives '' if they agree. */
export function disagreement(first: Float32Array, second: Float32Array, allowance: Allowance): string {
  if (first.length !== second.length || first.length === 0) return `${first.length} values against ${second.length}`;
  const { relative = 0, ofLargest = 0, strays = 0 } = allowance;
  const largest = ofLargest && first.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const absolute = (allowance.absolute ?? 0) + ofLargest * largest;
  let [wrong, example] = [0, ''];
  for (let index = 0; index < first.length; index++) {
    const [a, b] = [first[index] ?? NaN, second[index] ?? NaN];
    if (Math.abs(a - b) <= absolute + relative * Math.abs(a)) continue;
    if (wrong++ === 0) example = `the first at ${index}, ${a} against ${b}`;
  }
  return wrong > strays * first.length ? `${wrong} of ${first.length} values, ${example}` : '';
}
