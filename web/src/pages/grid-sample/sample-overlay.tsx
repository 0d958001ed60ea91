import { tensor } from 'kernlet';
import { traceGridSample, type GridSampleTrace } from 'kernlet/trace';
import type { TargetedKeyboardEvent, TargetedPointerEvent } from 'preact';
import { clamp, columnsOf, range, rowsOf, valueAt } from '../../data/cells';
import { formatNumber } from '../../data/format';
import { ARROWS, cells } from '../../ui/number-grid';
import type { Sampled } from './compute';
import { axesOf } from './settings';

interface OverlayProps {
  sampled: Sampled;
  trace: GridSampleTrace;
  /** How many ghost cells surround the input. */
  ring: number;
  /** Moves the inspected point to these grid coordinates. */
  onMove: (x: number, y: number) => void;
}

const TICKS = [-1, -0.5, 0, 0.5, 1];
const KEY_STEP_PIXELS = 0.25;

/** One axis of the ruler: from grid coordinates to cells of the drawing, and back. */
function rulerAxis(start: number, end: number, size: number, ring: number) {
  const place = (pixel: number): string => cells(clamp(ring + pixel + 0.5, 0, size + 2 * ring));
  const pixelOf = (coordinate: number): number => start + ((coordinate + 1) / 2) * (end - start);
  return {
    place,
    at: (coordinate: number): string => place(pixelOf(coordinate)),
    length: cells(end - start),
    ticks: end - start >= 4 ? TICKS : end - start >= 2 ? [-1, 0, 1] : end > start ? [-1, 1] : [0],
    /** An aligned axis of one pixel has nowhere to move to. */
    coordinateOf: (pixel: number): number =>
      end > start ? Number(((2 * (pixel - start)) / (end - start) - 1).toFixed(4)) : 0,
    pixelAt: (fraction: number): number => clamp(fraction, 0, 1) * (size + 2 * ring) - ring - 0.5,
  };
}

/** The −1…1 ruler, every sample point, and the inspected one, which can be dragged. */
export function SampleOverlay({ sampled: { input, grid, options }, trace, ring, onMove }: OverlayProps) {
  const corner = (side: number) => axesOf(traceGridSample(input, tensor([[[[side, side]]]]), 0, options));
  const [start, end] = [corner(-1), corner(1)];
  const across = rulerAxis(start[0].pixel, end[0].pixel, columnsOf(input), ring);
  const down = rulerAxis(start[1].pixel, end[1].pixel, rowsOf(input), ring);
  const [x, y] = axesOf(trace);

  const drag = ({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void => {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    const pixel = [
      across.pixelAt((clientX - box.left) / box.width),
      down.pixelAt((clientY - box.top) / box.height),
    ] as const;
    onMove(across.coordinateOf(pixel[0]), down.coordinateOf(pixel[1]));
  };
  const nudge = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const from = (pixel: number, direction: number): number =>
      (Number.isFinite(pixel) ? pixel : 0) + direction * KEY_STEP_PIXELS;
    onMove(across.coordinateOf(from(x.pixel, arrow[0])), down.coordinateOf(from(y.pixel, arrow[1])));
  };

  return (
    <div class="overlay">
      <i class="extent" style={{ left: across.at(-1), top: down.at(-1), width: across.length, height: down.length }} />
      <i class="ruler across" style={{ left: across.at(-1), width: across.length }} />
      <i class="ruler down" style={{ top: down.at(-1), height: down.length }} />
      {across.ticks.map((tick) => (
        <span key={tick} class="tick across" style={{ left: across.at(tick) }}>
          {formatNumber(tick)}
        </span>
      ))}
      {down.ticks.map((tick) => (
        <span key={tick} class="tick down" style={{ top: down.at(tick) }}>
          {formatNumber(tick)}
        </span>
      ))}
      {range(grid.data.length / 2).map((point) => (
        <i
          key={point}
          class="dot"
          style={{ left: across.at(valueAt(grid, 2 * point)), top: down.at(valueAt(grid, 2 * point + 1)) }}
        />
      ))}
      <i class="dot padded" style={{ left: across.place(x.padded), top: down.place(y.padded) }} />
      <button
        type="button"
        class="handle"
        aria-label="Sample point: drag it, or use the arrow keys"
        style={{ left: across.place(x.pixel), top: down.place(y.pixel) }}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
    </div>
  );
}
