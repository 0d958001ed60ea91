import { npyBlob } from '../data/npy';
import { poolPhoto } from '../pages/adaptive-max-pool/photo';
import { upsamplePhoto } from '../pages/conv-transpose/photo';
import { warpPhoto } from '../pages/grid-sample/photo';
import { scoreCounts } from '../pages/poisson-loss/counts';
import { concatPhoto } from '../pages/quantized-concat/photo';
import type { Rendered } from './photo-job';
import { pngOf } from './png';

const SAVABLE = { warpPhoto, upsamplePhoto, poolPhoto, concatPhoto, scoreCounts };

export interface SaveRequest {
  readonly job: keyof typeof SAVABLE;
  /** Those that the job is given. */
  readonly source: object;
  readonly settings: object;
  /** The name of one of its arrays. Without it, the picture is saved. */
  readonly array?: string;
}

/** Computes the result anew, so that a file is never that of earlier options or of a preview. */
export async function saveResult({ job, source, settings, array }: SaveRequest): Promise<Blob> {
  const once = SAVABLE[job].once as (source: object, settings: object) => Promise<Rendered>;
  const { picture, arrays } = await once(source, settings);
  const values = array === undefined ? undefined : arrays[array];
  return values ? npyBlob(values()) : pngOf(picture);
}
