import { useEffect, useState } from 'preact/hooks';
import { meanTime, median } from '../data/timing';
import { SETTLE_MS } from './use-dragging';

/** The browser optimises a call only after some thousands of them, so a view's first warm-up is longer. */
const FIRST_WARM_UPS = 70;
const WARM_UPS = 4;
const BATCHES = 9;
const BATCH_MS = 4;

/**
 * The median time of a small call, or `undefined` until it is known. It is measured once `run` has stopped changing, in
 * batches too short to hold up a frame. A number is a time that was measured elsewhere.
 */
export function useKernelTime(run: number | undefined | (() => unknown)): number | undefined {
  const [measured, setMeasured] = useState<{ run: unknown; milliseconds: number }>();
  useEffect(() => {
    if (typeof run !== 'function') return undefined;
    const warmUps = measured ? WARM_UPS : FIRST_WARM_UPS;
    const times: number[] = [];
    const batch = (): void => {
      times.push(meanTime(run, BATCH_MS));
      if (times.length < warmUps + BATCHES) timer = setTimeout(batch);
      else setMeasured({ run, milliseconds: median(times.slice(warmUps)) });
    };
    let timer = setTimeout(batch, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [run]);
  if (typeof run !== 'function') return run;
  return measured?.run === run ? measured.milliseconds : undefined;
}
