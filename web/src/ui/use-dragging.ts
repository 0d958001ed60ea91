import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Changes that follow each other more closely than this are a drag. */
export const SETTLE_MS = 200;
const LOOKS = 4;

/** Whether `value` is being dragged: true from the second of a run of changes until they pause. */
export function useDragging(value: unknown): boolean {
  const seen = useRef({ value, changes: 0 });
  const [, render] = useState({});
  if (seen.current.value !== value) seen.current = { value, changes: seen.current.changes + 1 };
  useLayoutEffect(() => {
    // The pause is counted in short waits, so that one stall of the page is not taken for it.
    let looks = 0;
    const timer = setInterval(() => {
      if (++looks < LOOKS) return;
      clearInterval(timer);
      if (seen.current.changes > 1) render({});
      seen.current.changes = 0;
    }, SETTLE_MS / LOOKS);
    return () => clearInterval(timer);
  }, [value]);
  return seen.current.changes > 1;
}
