// The job of frames.ts: a 720p RGBA picture, turned a little and seen at a slant.
import { random } from './workloads.ts';

export const frame = {
  name: 'homography-720p',
  width: 1280,
  height: 720,
  /** From the picture's pixels to the result's, row by row. */
  matrix: [1.08, 0.07, -55, -0.04, 1.12, -20, 4e-5, 7e-5, 1],
};

export type Frame = typeof frame;

export function pixelsOf({ width, height }: Frame): Uint8ClampedArray<ArrayBuffer> {
  const { uniform } = random();
  return new Uint8ClampedArray(4 * width * height).map(() => 255 * uniform());
}
