import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Changes that follow each other more closely than this are a drag. */
export const SETTLE_MS = 200;

/** `value`, except in a drag: there it stays as the first change left it, until the drag pauses. */
export function useSettled<T>(value: T): T {
  const seen = useRef({ value, at: -Infinity, settled: value });
  const [, render] = useState({});
  if (seen.current.value !== value) {
    const at = performance.now();
    seen.current = { value, at, settled: at - seen.current.at < SETTLE_MS ? seen.current.settled : value };
  }
  useLayoutEffect(() => {
    if (seen.current.settled === value) return undefined;
    const timer = setTimeout(() => {
      seen.current.settled = value;
      render({});
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return seen.current.settled;
}
