// Whether two contestants computed the same thing. Accuracy itself is the tests' job.
import type { Workload } from '../workloads.ts';

function allowance(workload: Workload, values: Float32Array, codeError: number) {
  if (workload.backward) {
    // Gradients range from millionths, for a mean, to thousands, for a grid.
    const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return { absolute: 1e-5 * largest, relative: 0, strays: 0 };
  }
  switch (workload.op) {
    case 'quantizedConcat':
      return { absolute: codeError, relative: 0, strays: 0 };
    case 'adaptiveMaxPool2d':
      return { absolute: 0, relative: 0, strays: 0 };
    case 'adaptiveMaxPool2dWithIndices':
      // A peer that pools one axis at a time may pick another of two equal maxima.
      return { absolute: 0, relative: 0, strays: 1e-5 };
    case 'gridSample':
      // Coordinates near 1000 are rounded to 1e-4 of a pixel, in a different order by each library.
      return { absolute: 2e-3, relative: 0, strays: workload.options.mode === 'nearest' ? 1e-3 : 0 };
    default:
      return { absolute: 1e-3, relative: 1e-4, strays: 0 };
  }
}

/** Says how two outputs differ, or gives '' if they agree. */
export function disagreement(workload: Workload, first: Float32Array, second: Float32Array, codeError = 0): string {
  if (first.length !== second.length || first.length === 0) return `${first.length} values against ${second.length}`;
  const { absolute, relative, strays } = allowance(workload, first, codeError);
  let [wrong, example] = [0, ''];
  for (let index = 0; index < first.length; index++) {
    const [a, b] = [first[index] ?? NaN, second[index] ?? NaN];
    if (Math.abs(a - b) <= absolute + relative * Math.abs(a)) continue;
    if (wrong++ === 0) example = `the first at ${index}, ${a} against ${b}`;
  }
  return wrong > strays * first.length ? `${wrong} of ${first.length} values, ${example}` : '';
}
