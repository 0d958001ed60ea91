import { call, callPlain } from './call.js';
import { dtypeOfData } from './dtype.js';
import { refuseValue } from './error.js';
import type { FromImageDataOptionsLike, ToImageDataOptionsLike } from './generated/options.js';
import type { Tensor, TensorLike } from './tensor.js';

/** Rows of RGBA bytes, as a canvas's `ImageData` has them. */
export interface ImageDataLike {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** The platform's `ImageData`, or an object like it where there is none. */
export type PlatformImageData = typeof globalThis extends { ImageData: { prototype: infer Own } }
  ? Own
  : ImageDataLike & { readonly data: Uint8ClampedArray };

/**
 * An image as a float32 tensor of `[1, channels, height, width]`: by default red, green and blue from 0 to 1.
 * @example fromImageData(context.getImageData(0, 0, width, height), { mean: [0.5], std: [0.5] })
 */
export function fromImageData(
  image: ImageDataLike,
  options?: FromImageDataOptionsLike,
  ...extra: []
): Tensor<'float32'> {
  const { data, width, height } = Object(image) as Partial<ImageDataLike>;
  if (dtypeOfData(data) !== 'uint8') {
    refuseValue('fromImageData', 'image', 'an ImageData, or { data, width, height } with RGBA bytes', image);
  }
  return call('fromImageData', { image: { data, shape: [height, width, 4] }, options }, extra);
}

/**
 * A tensor as an image, for `putImageData`. Values outside the range are clamped, and NaN is black.
 * @param input `[1, C, H, W]`, `[C, H, W]` or `[H, W]`, with 1 (grey), 3 (RGB) or 4 (RGBA) channels.
 */
export function toImageData(input: TensorLike, options?: ToImageDataOptionsLike, ...extra: []): PlatformImageData {
  const pixels = callPlain('toImageData', { input, options }, extra) as Tensor<'uint8'>;
  const [height, width] = pixels.shape as [number, number];
  const data = new Uint8ClampedArray(pixels.data.buffer as ArrayBuffer);
  return typeof ImageData === 'function' ? new ImageData(data, width, height) : ({ data, width, height } as ImageData);
}
