import { useState } from 'preact/hooks';
import { useReported, type ViewProps } from '../../app/page';
import { sourceOf } from '../../data/sources';
import type { Spot } from '../../data/spots';
import { PhotoCard } from '../../ui/photo-card';
import { useDraggedJob } from '../../worker/use-job';
import { MAX_STROKES } from './fields';
import type { GridSampleSettings } from './settings';

export function PhotoView(props: ViewProps<GridSampleSettings>) {
  const { a, b, set } = props;
  const job = useReported(props, useDraggedJob('warpPhoto', { source: sourceOf('photo', a.photo), a, b }));
  const [byTouch, setByTouch] = useState(false);
  const paintFlow = (from: Spot, to: Spot, begins: boolean): void => {
    const earlier = a.flow?.data.slice(0, begins ? undefined : -4) ?? [];
    const stroke = [...from, ...to].map((position) => Number(position.toFixed(3)));
    const data = [...earlier, ...stroke].slice(-4 * MAX_STROKES);
    set({ flow: { shape: [data.length / 4, 4], data } });
  };
  return (
    <PhotoCard
      name="grid-sample"
      hint="Drag on the result to brush flow into it, or use Shift and the arrow keys."
      job={job}
      call={{ job: 'warpPhoto', a, b }}
      traced="warpPhoto"
      byTouch={byTouch}
      photo={a.photo}
      onPhoto={(photo) => set({ photo })}
      onDrag={paintFlow}
      actions={
        <>
          <label class="labelled for-touch">
            <input type="checkbox" role="switch" checked={byTouch} onChange={() => setByTouch(!byTouch)} />
            Brush with a finger
          </label>
          <button type="button" class="quiet" disabled={!a.flow} onClick={() => set({ flow: null })}>
            Clear flow
          </button>
        </>
      }
    />
  );
}
