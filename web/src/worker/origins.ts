import { narrow, scope, type Tensor } from 'kernlet';
import { channelsOf } from '../data/cells';
import { formatPixel, type Origin, type Pixel } from '../data/origin';
import type { Source } from '../data/sources';
import { poolOrigin } from '../pages/adaptive-max-pool/origin';
import { upsampleOrigin } from '../pages/conv-transpose/origin';
import { warpOrigin } from '../pages/grid-sample/origin';
import { loadPhoto } from './photos';

/** By the job whose result they trace. The other jobs leave each pixel in its place. */
const TRACERS = { warpPhoto: warpOrigin, poolPhoto: poolOrigin, upsamplePhoto: upsampleOrigin };

export interface OriginRequest {
  readonly job: keyof typeof TRACERS;
  readonly source: Source;
  /** Those that the job was given. */
  readonly settings: object;
  readonly pixel: Pixel;
  /** What the page calls the result. */
  readonly name: string;
}

export async function traceOrigin(request: OriginRequest | undefined): Promise<Origin | undefined> {
  if (!request) return undefined;
  const { job, source, settings, pixel, name } = request;
  const trace = TRACERS[job] as (plane: Tensor, settings: object, pixel: Pixel, channel?: number) => Origin;
  const photo = await loadPhoto(source);
  const { first } = photo.shown;
  const channel = channelsOf(photo) > 1 ? first % channelsOf(photo) : undefined;
  const origin = scope(() => trace(narrow(photo.tensor, 1, first, 1), settings, pixel, channel));
  return { ...origin, text: `${name} ${formatPixel(pixel)} ${origin.text}` };
}
