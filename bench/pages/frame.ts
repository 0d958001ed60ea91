// Kernlet's warpImage, into a new array or into one that is used again.
import { tensor, warpImage } from 'kernlet';

import { type Frame, pixelsOf } from '../frame.ts';
import { harness } from './harness.ts';
import { start } from './start.ts';

export default harness<Frame>({
  start,
  prepare(frame, form) {
    const { width, height } = frame;
    const [image, matrix] = [{ data: pixelsOf(frame), width, height }, tensor(frame.matrix, [3, 3])];
    const options = form === 'out' ? { out: new ImageData(width, height) } : {};
    const run = () => [warpImage(image, matrix, options).data];
    return { run, read: run };
  },
});
