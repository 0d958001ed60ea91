import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Changes that follow each other more closely than this are a drag. */
export const SETTLE_MS = 200;

/** Whether `value` is being dragged: true from the second of a run of changes until they pause. */
export function useDragging(value: unknown): boolean {
  const seen = useRef({ value, at: -Infinity, dragging: false });
  const [, render] = useState({});
  if (seen.current.value !== value) {
    const at = performance.now();
    seen.current = { value, at, dragging: at - seen.current.at < SETTLE_MS };
  }
  useLayoutEffect(() => {
    if (!seen.current.dragging) return undefined;
    const timer = setTimeout(() => {
      seen.current.dragging = false;
      render({});
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return seen.current.dragging;
}
