// What the page asks its worker to run. Both sides read it.
import type { ValueInfo } from 'kernlet';
import type { Source } from '../../data/sources';
import type { Pair } from '../../state/fields';
import type { Preprocessing } from './settings';

export interface ModelSource extends Source {
  /** Its external data. */
  readonly data: readonly Source[];
}

export interface RunRequest {
  readonly model: ModelSource;
  /** The .npy files that are given, by input. The other inputs get the photo. */
  readonly arrays: Readonly<Record<string, Source>>;
  readonly photo: Source;
  readonly preprocessing: Preprocessing;
}

/** How an input takes a picture. */
export interface PictureInput {
  readonly channels: number;
  readonly channelsLast: boolean;
  readonly batched: boolean;
  /** The model's own, where it fixes a side. */
  readonly size: Pair;
}

const CHANNELS = [1, 3, 4];

/** Gives nothing for an input that no picture fits. */
export function asPicture({ shape }: ValueInfo, size: Pair): PictureInput | undefined {
  const sizes = (shape ?? [1, 3, null, null]).map((side) => (typeof side === 'number' ? side : undefined));
  const [first, middle, last] = sizes.slice(-3);
  const channelsLast = !CHANNELS.includes(first ?? 0) && CHANNELS.includes(last ?? 0);
  const [channels = 3, height = size[0], width = size[1]] = channelsLast
    ? [last, first, middle]
    : [first, middle, last];
  const batched = sizes.length === 4 && (sizes[0] ?? 1) === 1;
  // Three sizes are as often a sequence, and [1, 3, 1, 1] is a code.
  const fits = (batched || (sizes.length === 3 && channels === 3)) && CHANNELS.includes(channels) && height * width > 1;
  return fits ? { channels, channelsLast, batched, size: [height, width] } : undefined;
}

export const takesWholeNumbers = ({ dtype }: ValueInfo): boolean => !dtype.startsWith('float');

export const formatInfo = ({ shape }: ValueInfo): string =>
  shape ? `[${shape.map((size) => (typeof size === 'number' ? size : '?')).join(', ')}]` : 'of any shape';
