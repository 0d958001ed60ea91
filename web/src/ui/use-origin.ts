import { useRef, useState } from 'preact/hooks';
import type { Picture } from '../data/picture';
import { pixelAt, spotAt, type Spot } from '../data/spots';
import type { Side } from '../state/link';
import type { OriginRequest } from '../worker/origins';
import type { Comparison } from '../worker/photo-job';
import { useJob } from '../worker/use-job';
import type { PictureProps } from './picture';
import { useSide } from './side';
import type { Probing } from './use-probe';

/** The call that made a card's pictures, for an operator that moves pixels. */
export interface Traced extends Pick<OriginRequest, 'job' | 'source'> {
  readonly a: object;
  readonly b: object | null;
  /** False while the pictures are those of another call. */
  readonly current: boolean;
}

type Marking = Pick<PictureProps, 'probe' | 'onProbe' | 'unmarked' | 'block'>;

/** Marks, on the input, where the probed pixel of a result came from. The input can also be probed by itself. */
export function useOrigin(
  traced: Traced | undefined,
  { a, b }: Comparison,
  input: Picture | undefined,
  probing: Probing,
) {
  const chosen = useSide();
  const [pointed, point] = useState<{ chosen: Side; side: Side }>();
  const [onInput, setOnInput] = useState<Spot>();
  const side = pointed?.chosen === chosen ? pointed.side : chosen;
  const request = useRef<OriginRequest | undefined>(undefined);
  if (traced?.current) {
    const [result, settings, name] =
      side === 'b' && b && traced.b ? [b, traced.b, 'B’s'] : [a, traced.a, b ? 'A’s' : 'Output'];
    const [column, row] = pixelAt(result.picture, probing.probe);
    request.current = { job: traced.job, source: traced.source, settings, pixel: [row, column], name };
  }
  const { output, error, busy } = useJob('traceOrigin', request.current);
  const origin = error ? undefined : output;
  const source = input && origin?.pixel && spotAt(input, origin.pixel[1], origin.pixel[0]);

  const ofInput: Marking = {
    probe: onInput ?? source ?? probing.probe,
    onProbe: setOnInput,
    unmarked: !onInput && !(source && traced?.current),
    block: onInput || !traced?.current ? undefined : origin?.block,
  };
  const ofResult = (own: Side = side): Marking => ({
    probe: probing.probe,
    unmarked: onInput !== undefined,
    onProbe: (spot) => {
      setOnInput(undefined);
      point({ chosen, side: own });
      probing.onProbe(spot);
    },
  });
  const text = onInput ? 'Point at the result to see where a pixel came from.' : (error?.message ?? origin?.text);
  return traced && { ofInput, ofResult, text, busy };
}
