import { adaptiveAvgPool2d, cat, interpolate, narrow, pin, type Tensor } from 'kernlet';
import { channelsOf, clamp, columnsOf, planesOf, rowsOf } from '../data/cells';
import type { Source } from '../data/sources';
import type { Pair } from '../state/fields';
import { isNpy, MAX_PIXELS, MAX_SIDE, readArray } from './arrays';
import { readImage } from './images';
import { runsOf, type Look, type Raster } from './raster';

/** The planes that are drawn. All of them are computed and saved. */
export interface Shown {
  readonly first: number;
  readonly count: number;
}

export interface Photo extends Look {
  /**
   * [1, planes, H, W]. The operators treat each plane alike, so the samples of a batch are further planes. It is pinned,
   * and the cache frees it.
   */
  readonly tensor: Tensor<'float32'>;
  readonly shown: Shown;
  /** Before it was scaled down. */
  readonly fullSize: readonly [height: number, width: number];
}

const CACHED_PHOTOS = 2;
const BAND_ROWS = 256;

export async function fetchSource({ url, name }: Source): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response.arrayBuffer();
}

export async function loadRaster(source: Source): Promise<Raster> {
  const file = await fetchSource(source);
  return isNpy(file) ? readArray(file, source.channelsLast) : readImage(file);
}

export function shownOf(look: Look, { sample = 0, channel }: Source): Shown {
  const channels = channelsOf(look);
  return { first: sample * channels + (channel ?? 0), count: channel === undefined && look.colour ? channels : 1 };
}

/** A copy of the planes that are shown. Asking for the photo's own `data` would unpin it. */
export const shownPlanes = ({ tensor, shown }: Photo): Tensor<'float32'> => narrow(tensor, 1, shown.first, shown.count);

/** The shape of a result that has a plane for each of the photo's, in the photo's rank. */
export const ownShape = ({ shape }: Look, result: Pick<Tensor, 'shape'>): number[] => [
  ...shape.slice(0, -2),
  ...result.shape.slice(-2),
];

/** As [N, C, H, W], which is how the operators take it. */
export const batchShape = (look: Look): number[] => [
  planesOf(look) / channelsOf(look),
  channelsOf(look),
  ...look.shape.slice(-2),
];

/** Bilinear, with antialiasing. It goes across first, a band at a time, and then down: the two passes of one call. */
export function resizeInBands(band: Raster['band'], fullHeight: number, [height, width]: Pair): Tensor<'float32'> {
  const resized = (image: Tensor<'float32'>, rows: number): Tensor<'float32'> =>
    interpolate(image, { size: [rows, width], mode: 'bilinear', antialias: true });
  const bands = runsOf(fullHeight, BAND_ROWS).map(([top, rows]) => resized(band(top, rows), rows));
  return resized(cat(bands, 2), height);
}

function toPhoto({ band, ...look }: Raster): Omit<Photo, 'shown'> {
  const fullSize = [rowsOf(look), columnsOf(look)] as const;
  const [height, width] = fullSize;
  const factor = Math.min(1, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  if (factor === 1) return { ...look, fullSize, tensor: pin(band(0, height)) };
  const scaled = (side: number): number => clamp(Math.floor(side * factor), 1, side);
  const tensor = pin(resizeInBands(band, height, [scaled(height), scaled(width)]));
  const notice = `Scaled down from ${width} × ${height} to ${scaled(width)} × ${scaled(height)}.`;
  return { ...look, fullSize, tensor, shape: ownShape(look, tensor), notices: [...look.notices, notice] };
}

const smallerCopies = new WeakMap<Tensor, Map<number, Photo['tensor']>>();

/** A copy whose longer side is `side`, to follow a drag with. A photo that is hardly larger is given as it is. */
export function reducedPhoto(photo: Photo, side: number): Photo {
  const longer = Math.max(rowsOf(photo), columnsOf(photo));
  if (longer < 1.1 * side) return photo;
  const copies = smallerCopies.get(photo.tensor) ?? new Map<number, Photo['tensor']>();
  const reduced = (sizeOf: typeof rowsOf): number => Math.ceil((sizeOf(photo) * side) / longer);
  const tensor = copies.get(side) ?? pin(adaptiveAvgPool2d(photo.tensor, [reduced(rowsOf), reduced(columnsOf)]));
  smallerCopies.set(photo.tensor, copies.set(side, tensor));
  return { ...photo, tensor, shape: ownShape(photo, tensor) };
}

const cache = new Map<string, Omit<Photo, 'shown'>>();

export async function loadPhoto(source: Source): Promise<Photo> {
  const key = `${source.url} ${String(source.channelsLast)}`;
  const photo = cache.get(key) ?? toPhoto(await loadRaster(source));
  cache.delete(key);
  cache.set(key, photo);
  for (const [oldKey, { tensor }] of [...cache].slice(0, -CACHED_PHOTOS)) {
    tensor.dispose();
    smallerCopies.get(tensor)?.forEach((copy) => copy.dispose());
    cache.delete(oldKey);
  }
  return { ...photo, shown: shownOf(photo, source) };
}

/** `make`, run again only for another photo or plane. What it gives must be plain, as nothing frees it. */
export function perPhoto<T>(make: (photo: Photo) => T): (photo: Photo) => T {
  const made = new WeakMap<Tensor, { first: number; value: T }>();
  return (photo) => {
    const { first } = photo.shown;
    const known = made.get(photo.tensor);
    const kept = known?.first === first ? known : { first, value: make(photo) };
    made.set(photo.tensor, kept);
    return kept.value;
  };
}
