// OpenCV.js's warpPerspective. Its matrices are made once, so a frame costs it the warp and two copies.
import { loadOpenCV } from '@opencvjs/web';

import { type Frame, pixelsOf } from '../frame.ts';
import { harness } from '../pages/harness.ts';
import { versions } from './common.ts';

export default harness<Frame>({
  async start() {
    await loadOpenCV();
    return `OpenCV.js ${versions['@opencvjs/web']}`;
  },
  async prepare(frame, form) {
    const cv = await loadOpenCV();
    const { width, height } = frame;
    const [source, target] = [new cv.Mat(height, width, cv.CV_8UC4), new cv.Mat(height, width, cv.CV_8UC4)];
    const matrix = cv.matFromArray(3, 3, cv.CV_64F, frame.matrix);
    const [pixels, out] = [pixelsOf(frame), new Uint8Array(4 * width * height)];
    function run() {
      source.data.set(pixels);
      cv.warpPerspective(source, target, matrix, new cv.Size(width, height), cv.INTER_LINEAR);
      if (form !== 'out') return [target.data.slice()];
      out.set(target.data);
      return [out];
    }
    return {
      run,
      read: run,
      dispose() {
        for (const owned of [source, target, matrix]) owned.delete();
      },
    };
  },
});
