import { scope } from 'kernlet';
import { meanTime, median, timeOnce, type Timed } from '../data/timing';

/** Times one call of the library. Use it in a scope, so that copying the result out is not counted. */
export type Stopwatch = <T>(run: () => T) => Timed<T>;

const REPEAT_MS = 40;
const MAX_BATCHES = 7;
const BATCH_MS = 3;

/** One reading is mostly noise, so a call is repeated for a moment. A long one is not. */
export const timeSteadily: Stopwatch = (run) => {
  const end = performance.now() + REPEAT_MS;
  const { value, milliseconds } = timeOnce(run);
  const again = (): void => scope(() => void run());
  const times: number[] = [];
  while (times.length < MAX_BATCHES && performance.now() < end) times.push(meanTime(again, BATCH_MS));
  return { value, milliseconds: times.length > 0 ? median(times) : milliseconds };
};

/** Gives a function that tells whether settings run a kernel for the first time. Choices and switches pick the kernel. */
export function firstRuns(): (settings: object) => boolean {
  const seen = new Set<string>();
  return (settings) => {
    const kernel = Object.entries(settings)
      .filter(([name, value]) => name !== 'photo' && ['string', 'boolean'].includes(typeof value))
      .join();
    const first = !seen.has(kernel);
    seen.add(kernel);
    return first;
  };
}
