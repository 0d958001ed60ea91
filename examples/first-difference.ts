import type { Step, Tensor } from 'kernlet';

/** |a − b|. Equal infinities, and NaN beside NaN, do not differ. Beside anything else they differ without limit. */
export function distance(a: number, b: number): number {
  const gap = Object.is(a, b) ? 0 : Math.abs(a - b);
  return Number.isNaN(gap) ? Infinity : gap;
}

/** The largest distance, as a share of the reference's largest size. Element by element, sums near 0 would fail. */
export function relativeError(result: Tensor, reference: Tensor): number {
  if (result.numel() !== reference.numel()) return Infinity;
  const [ours, theirs] = [result.data, reference.data];
  let [gap, size] = [0, 0];
  for (let at = 0; at < ours.length; at++) {
    const expected = Number(theirs[at]);
    gap = Math.max(gap, distance(Number(ours[at]), expected));
    if (Number.isFinite(expected)) size = Math.max(size, Math.abs(expected));
  }
  return gap === 0 ? 0 : gap / size;
}

/** Finds the first of `inspect`'s steps that is out of tolerance. `recorded` has PyTorch's results by module. */
export function firstDifference(steps: readonly Step[], recorded: Readonly<Record<string, Tensor>>, tolerance = 1e-3) {
  const waiting = new Map(Object.entries(recorded));
  let first: { step: Step; error: number } | undefined;
  for (const step of steps) {
    const reference = waiting.get(step.name);
    // A module that runs twice is compared at its first call.
    waiting.delete(step.name);
    const error = reference && !first ? relativeError(step.output, reference) : 0;
    if (error > tolerance) first = { step, error };
  }
  return { first, unmatched: [...waiting.keys()] };
}
