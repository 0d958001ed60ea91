import type { TargetedKeyboardEvent, TargetedPointerEvent } from 'preact';
import { clamp, type Cells } from '../../data/cells';
import type { Spot } from '../../data/spots';
import { ARROWS } from '../../ui/number-grid';
import { isConvex, spotsOf } from './straighten';

const NAMES = ['Top left', 'Top right', 'Bottom right', 'Bottom left'];
const KEY_STEP = 0.01;

/** Four handles over a picture. One that would fold the outline stays where it is. */
export function Corners({ corners, onChange }: { corners: Cells; onChange: (corners: Cells) => void }) {
  const spots = spotsOf(corners);
  const move = (corner: number, to: Spot): void => {
    const place = to.map((share) => Number(clamp(share, 0, 1).toFixed(3)));
    const moved = { ...corners, data: corners.data.toSpliced(2 * corner, 2, ...place) };
    if (isConvex(moved) || !isConvex(corners)) onChange(moved);
  };
  const drag = (corner: number, event: TargetedPointerEvent<HTMLElement>): void => {
    const box = event.currentTarget.parentElement?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    move(corner, [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]);
  };
  const nudge = (corner: number, [x, y]: Spot, event: TargetedKeyboardEvent<HTMLElement>): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    move(corner, [x + KEY_STEP * arrow[0], y + KEY_STEP * arrow[1]]);
  };
  return (
    <div class="corners">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={spots.join(' ')} />
      </svg>
      {spots.map((spot, corner) => (
        <button
          key={corner}
          type="button"
          aria-label={`${NAMES[corner] ?? ''} corner`}
          style={{ left: `${100 * spot[0]}%`, top: `${100 * spot[1]}%` }}
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={(event) => drag(corner, event)}
          onKeyDown={(event) => nudge(corner, spot, event)}
        />
      ))}
    </div>
  );
}
