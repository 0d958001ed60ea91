/** Above it, Stirling's series with one more term is exact to nine decimals. */
const LARGE_COUNT = 256;

/** The true log k! of a whole count: what Stirling's term stands in for. */
export function logFactorial(count: number): number {
  if (count > LARGE_COUNT)
    return count * Math.log(count) - count + Math.log(2 * Math.PI * count) / 2 + 1 / (12 * count);
  let sum = 0;
  for (let factor = 2; factor <= count; factor++) sum += Math.log(factor);
  return sum;
}

/** `count` evenly spaced numbers from `low` to `high`. */
export function spaced(low: number, high: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => low + ((high - low) * index) / (count - 1));
}

/** Inputs around the one that suits a count of `count` best, widened to reach `current` if that is near. */
export function inputsAround(count: number, logInput: boolean, current: number, points: number): number[] {
  const rate = Number.isFinite(count) ? Math.max(count, 0.5) : 1;
  const [low, high] = logInput ? [Math.log(rate) - 2.5, Math.log(rate) + 1.25] : [rate / 20, 3 * rate];
  const near = logInput ? current > low - 3 && current < high + 1 : current > 0 && current < 3 * high;
  return near ? spaced(Math.min(low, current), Math.max(high, current), points) : spaced(low, high, points);
}
