import { ownArguments } from './arguments.js';
import { call } from './call/call.js';
import { dtypeOfData } from './tensor/dtype.js';
import { refuseValue } from './error.js';
import type {
  FromImageDataOptionsLike,
  ToImageDataOptionsObject,
  ToImageDataOptions,
  WarpImageOptions,
  WarpImageOptionsObject,
} from './generated/options.js';
import { tensor } from './tensor/create.js';
import type { Tensor, TensorLike } from './tensor/tensor.js';

/** Rows of RGBA bytes, as a canvas's `ImageData` has them. `fromImageData` also takes RGB and grey ones. */
export interface ImageDataLike {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** The platform's `ImageData`, or an object like it where there is none. */
export type PlatformImageData = typeof globalThis extends { ImageData: { prototype: infer Own } }
  ? Own
  : ImageDataLike & { readonly data: Uint8ClampedArray };

/** Options whose `out` is an image. */
type WithImageOut<Options> = Omit<Options, 'out'> & { out?: ImageDataLike | null | undefined };

/** Its bytes as a tensor of `[height, width, channels]`. C++ says how many channels it takes. */
function asTensor(caller: string, image: unknown): TensorLike {
  const { data, width = 0, height = 0 } = Object(image) as Partial<ImageDataLike>;
  if (!data || dtypeOfData(data) !== 'uint8')
    refuseValue(caller, 'image', 'an ImageData, or { data, width, height } with bytes', image);
  const channels = typeof width === 'number' && typeof height === 'number' ? data.length / (width * height) : NaN;
  return { data, shape: [height, width, Number.isInteger(channels) ? channels : 4] };
}

function asImage(caller: string, args: object): PlatformImageData {
  const pixels = call<Tensor<'uint8'> | PlatformImageData>(caller, args, { results: 'plain' });
  // The `out` option.
  if ('width' in pixels) return pixels;
  const [height, width] = pixels.shape as [number, number];
  const data = new Uint8ClampedArray(pixels.data.buffer as ArrayBuffer, pixels.data.byteOffset, pixels.data.length);
  return typeof ImageData === 'function' ? new ImageData(data, width, height) : ({ data, width, height } as ImageData);
}

/**
 * An image as a float32 tensor of `[1, channels, height, width]`: by default red, green and blue from 0 to 1.
 * @example fromImageData(context.getImageData(0, 0, width, height), { size: 224, mean: [0.5], std: [0.5] })
 */
export function fromImageData(
  image: ImageDataLike,
  options?: FromImageDataOptionsLike,
  ...extra: []
): Tensor<'float32'> {
  const own = ownArguments('fromImageData', { image, options }, extra);
  return call('fromImageData', { ...own, image: asTensor('fromImageData', image) });
}

export type ToImageOptions = ToImageDataOptions | WithImageOut<ToImageDataOptionsObject>;

/**
 * A tensor as an image, for `putImageData`. Values outside the range are clamped, and NaN is black.
 * @param input `[1, C, H, W]`, `[C, H, W]` or `[H, W]`, with 1 (grey), 3 (RGB) or 4 (RGBA) channels.
 */
export function toImageData(input: TensorLike, options?: ToImageOptions, ...extra: []): PlatformImageData {
  return asImage('toImageData', ownArguments('toImageData', { input, options }, extra));
}

/**
 * Warps an RGBA image on its bytes, to within one level of `gridSample`.
 * @param map The `[2, 3]` or `[3, 3]` pixel matrix of OpenCV's `warpAffine` or `warpPerspective`, or a `[1, H, W, 2]` grid.
 * @example warpImage(frame, homography, { out: page })
 */
export function warpImage(
  image: ImageDataLike,
  map: TensorLike | readonly (readonly number[])[],
  options?: WarpImageOptions | WithImageOut<WarpImageOptionsObject>,
  ...extra: []
): PlatformImageData {
  const own = ownArguments('warpImage', { image, map, options }, extra);
  const matrix = Array.isArray(map) ? tensor(map as number[][], { dtype: 'float64' }) : map;
  return asImage('warpImage', { ...own, image: asTensor('warpImage', image), map: matrix });
}
