import type { PoolWindow } from 'kernlet/trace';
import { cells } from '../../ui/number-grid';

const LANE_PIXELS = 9;

/** The lane of each window: the first in which it overlaps no other. */
function lanesOf(windows: readonly PoolWindow[]): number[] {
  const ends: number[] = [];
  return windows.map(({ begin, end }) => {
    const free = ends.findIndex((taken) => taken <= begin);
    const lane = free < 0 ? ends.length : free;
    ends[lane] = end;
    return lane;
  });
}

/** The room that the brackets of `windows` need beside the grid, in pixels. */
export const bracketRoom = (windows: readonly PoolWindow[]): number =>
  (Math.max(...lanesOf(windows)) + 1) * LANE_PIXELS + 6;

interface BracketsProps {
  direction: 'across' | 'down';
  windows: readonly PoolWindow[];
  active: number;
}

export function Brackets({ direction, windows, active }: BracketsProps) {
  const lanes = lanesOf(windows);
  return (
    <>
      {windows.map(({ begin, end }, index) => (
        <i
          key={index}
          class={`bracket ${direction}`}
          data-active={index === active ? '' : undefined}
          style={{
            '--begin': cells(begin),
            '--length': cells(end - begin),
            '--lane': `${((lanes[index] ?? 0) + 1) * -LANE_PIXELS - 2}px`,
          }}
        />
      ))}
    </>
  );
}
