import { adaptiveAvgPool2d, fromImageData, pin, readNpy, tensor, type Tensor } from 'kernlet';
import { clamp, columnsOf, countOf, planesOf, rowsOf } from '../data/cells';
import type { Extent } from '../data/colours';
import { formatShape } from '../data/format';
import { finiteExtent } from '../data/picture';
import type { Source } from '../data/sources';
import { imageHeaderOf } from './image-header';

export interface Photo {
  /** Float32 of [1, C, H, W], with 1, 3 or 4 channels. It is pinned, and the cache frees it. */
  readonly tensor: Tensor;
  /** The values of black and white. */
  readonly extent: Extent;
  readonly notices: readonly string[];
}

const MAX_PIXELS = 1920 * 1080;
const MAX_SIDE = 8192;
const CACHED_PHOTOS = 2;

export async function fetchSource({ url, name }: Source): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response.blob();
}

export const isNpy = async (content: Blob): Promise<boolean> => (await content.slice(1, 6).text()) === 'NUMPY';

export const readArray = async (content: Blob): Promise<Tensor> =>
  readNpy(new Uint8Array(await content.arrayBuffer())).to('float32');

export const floatsOf = (source: Pick<Tensor, 'data'>): Float32Array => source.data as Float32Array;

function channelsOf({ data }: ImageData): 1 | 3 | 4 {
  let grey = true;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] !== 255) return 4;
    grey &&= data[at] === data[at + 1] && data[at] === data[at + 2];
  }
  return grey ? 1 : 3;
}

async function decodeImage(content: Blob): Promise<Photo> {
  const { format, deep } = await imageHeaderOf(content);
  // This also turns the picture as its EXIF data says.
  const bitmap = await createImageBitmap(content).catch(() => {
    if (format) throw new Error(`This ${format} is damaged or cut short, or too large for the browser to decode.`);
    throw new Error('This is not an image that the browser can read. Use PNG, JPEG or WebP, or a .npy array.');
  });
  const { width, height } = bitmap;
  const factor = Math.min(1, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  const scaled = (side: number): number => clamp(Math.floor(side * factor), 1, side);
  const context = new OffscreenCanvas(scaled(width), scaled(height)).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The browser has no canvas to decode the image with.');
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, scaled(width), scaled(height));
  bitmap.close();
  const image = context.getImageData(0, 0, scaled(width), scaled(height));
  const notices = factor < 1 ? [`Scaled down from ${width} × ${height} to ${image.width} × ${image.height}.`] : [];
  if (deep)
    notices.push('The browser keeps 8 of its 16 bits, so small values turn black. A .npy array keeps them all.');
  return { tensor: fromImageData(image, { channels: channelsOf(image) }), extent: [0, 1], notices };
}

function channelsFirst(data: Float32Array, channels: number): Float32Array {
  const area = data.length / channels;
  return data.map((_, index) => data[(index % area) * channels + Math.floor(index / area)] ?? NaN);
}

function decodeArray(array: Tensor): Photo {
  const given = formatShape(array.shape);
  if (array.shape.length < 2 || countOf(array.shape) === 0) {
    throw new Error(`The shape ${given} is not a picture. Use [H, W], [C, H, W] or [H, W, C].`);
  }
  const notices = [];
  let shape = array.shape.slice(-3);
  let data = floatsOf(array).subarray(0, countOf(shape));
  const [height = 0, width = 0, last = 0] = shape;
  if ([1, 3, 4].includes(last) && height > 4) {
    [data, shape] = [channelsFirst(data, last), [last, height, width]];
    notices.push(`Read ${given} as height, width, channels.`);
  }
  const [rows, columns, planes] = [rowsOf({ shape }), columnsOf({ shape }), planesOf({ shape })];
  if (rows * columns > MAX_PIXELS || Math.max(rows, columns) > MAX_SIDE) {
    throw new Error(`The shape ${given} is too large: a picture may have 1920 × 1080 pixels, and ${MAX_SIDE} a side.`);
  }
  const kept = [1, [3, 4].includes(planes) ? planes : 1, rows, columns];
  if (countOf(kept) < countOf(array.shape)) notices.push(`Using the first ${formatShape(kept.slice(1))} of ${given}.`);
  data = data.slice(0, countOf(kept));
  const [low, high] = finiteExtent(data);
  const extent: Extent = low >= 0 && high <= 1 ? [0, 1] : [Math.min(low, 0), Math.max(high, 0)];
  return { tensor: tensor(data, kept), extent, notices };
}

const smallerCopies = new WeakMap<Photo, Map<number, Photo>>();

/** A copy whose longer side is `side`, to follow a drag with. A photo that is hardly larger is given as it is. */
export function reducedPhoto(photo: Photo, side: number): Photo {
  const longer = Math.max(rowsOf(photo.tensor), columnsOf(photo.tensor));
  if (longer < 1.1 * side) return photo;
  const copies = smallerCopies.get(photo) ?? new Map<number, Photo>();
  const reduced = (sizeOf: typeof rowsOf): number => Math.ceil((sizeOf(photo.tensor) * side) / longer);
  const copy = copies.get(side) ?? {
    ...photo,
    tensor: pin(adaptiveAvgPool2d(photo.tensor, [reduced(rowsOf), reduced(columnsOf)])),
  };
  smallerCopies.set(photo, copies.set(side, copy));
  return copy;
}

const cache = new Map<string, Photo>();

export async function loadPhoto(source: Source): Promise<Photo> {
  let photo = cache.get(source.url);
  if (!photo) {
    const content = await fetchSource(source);
    const decoded = (await isNpy(content)) ? decodeArray(await readArray(content)) : await decodeImage(content);
    photo = { ...decoded, tensor: pin(decoded.tensor) };
  }
  cache.delete(source.url);
  cache.set(source.url, photo);
  for (const [url, stale] of [...cache].slice(0, -CACHED_PHOTOS)) {
    stale.tensor.dispose();
    smallerCopies.get(stale)?.forEach((copy) => copy.tensor.dispose());
    cache.delete(url);
  }
  return photo;
}

/** `make`, run once for each photo. What it gives must be plain, as nothing frees it. */
export function perPhoto<T extends object>(make: (photo: Photo) => T): (photo: Photo) => T {
  const made = new WeakMap<Photo, T>();
  return (photo) => {
    const value = made.get(photo) ?? make(photo);
    made.set(photo, value);
    return value;
  };
}
