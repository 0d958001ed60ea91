import { narrow, permute, readNpy, reshape, type Tensor } from 'kernlet';
import { channelsOf, columnsOf, countOf, planesOf, rowsOf } from '../data/cells';
import type { Extent } from '../data/colours';
import { formatCount, formatShape } from '../data/format';
import { finiteExtent } from '../data/picture';
import type { Raster } from './raster';

export const MAX_PIXELS = 1920 * 1080;
export const MAX_SIDE = 8192;
const MAX_VALUES = 50_000_000;
const MOST_COLOURS = 4;

export const isNpy = (file: ArrayBuffer): boolean => new TextDecoder().decode(file.slice(1, 6)) === 'NUMPY';

/** [H, W, C] has few channels and two longer sides. [64, 4, 4] has not. */
function seemsChannelsLast(shape: readonly number[]): boolean {
  const [height = 0, width = 0, last = 0] = shape.slice(-3);
  return last <= MOST_COLOURS && Math.min(height, width) > MOST_COLOURS;
}

/** The page computes in float32, as PyTorch does by default. Says if that changes a number. */
export function asFloats(array: Tensor): { floats: Tensor<'float32'>; notices: string[] } {
  const floats = array.to('float32');
  const [given, kept] = [array.data, floats.data];
  const huge = kept.findIndex((value, at) => Math.abs(value) === Infinity && value !== given[at]);
  if (huge >= 0) throw new Error(`Element ${huge} is ${String(given[huge])}, which is too large for float32.`);
  const rounded = kept.some((value, at) => !Object.is(value, Number(given[at])));
  return { floats, notices: rounded ? ['Its numbers are rounded to float32.'] : [] };
}

/** Every sample and channel of a .npy file. Unless told, it judges by the shape whether the channels come last. */
export function readArray(file: ArrayBuffer, told: boolean | undefined): Raster {
  const array = readNpy(file);
  const given = formatShape(array.shape);
  if (array.shape.length < 2 || countOf(array.shape) === 0) {
    throw new Error(`The shape ${given} is not a picture. Use [H, W], [C, H, W] or [H, W, C], alone or in a batch.`);
  }
  const deep = array.shape.length > 2;
  const channelsLast = deep && (told ?? seemsChannelsLast(array.shape));
  const shape = channelsLast ? array.shape.slice(0, -1).toSpliced(-2, 0, columnsOf(array)) : array.shape;
  const [planes, rows, columns] = [planesOf({ shape }), rowsOf({ shape }), columnsOf({ shape })];
  if (rows * columns > MAX_PIXELS || Math.max(rows, columns) > MAX_SIDE || countOf(shape) > MAX_VALUES) {
    const limits = `1920 × 1080 pixels, ${MAX_SIDE} a side, and ${formatCount(MAX_VALUES)} numbers in all`;
    throw new Error(`The shape ${given} is too large: an array may have ${limits}.`);
  }
  const { floats, notices } = asFloats(array);
  const ordered = channelsLast ? permute(reshape(floats, [-1, rows, columns, columnsOf(array)]), [0, 3, 1, 2]) : floats;
  const values = reshape(ordered, [1, planes, rows, columns]);
  const colour = [3, 4].includes(channelsOf({ shape }));
  const [low, high] = finiteExtent(values.data);
  const bytes = !array.dtype.startsWith('float') && low >= 0 && high <= 255;
  const top = bytes && colour && high > 1 ? 255 : Math.max(high, 0);
  const extent: Extent = low >= 0 && high <= 1 ? [0, 1] : [Math.min(low, 0), top];
  return {
    shape,
    extent,
    colour,
    ...(bytes && { levels: { white: 255, depth: 8 } }),
    ...(deep && { channelsLast }),
    notices: [...(channelsLast ? [`Read ${given} as height, width, channels.`] : []), ...notices],
    band: (first, count) => narrow(values, 2, first, count),
  };
}
