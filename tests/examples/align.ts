import { affineGrid, affineGridBackward, gridSample, gridSampleBackward, interpolate } from 'kernlet';
import { mul, sub, tensor, type Tensor } from 'kernlet';
import { descend } from './descend.ts';

type Image = Tensor<'float32'>;
const sampling = { mode: 'bicubic', paddingMode: 'border' } as const;

/** Samples `image` turned by `angle` radians and shifted by `x` and `y`, where a whole side is 2. */
export function move(image: Image, [angle = 0, x = 0, y = 0]: readonly number[]) {
  const [height, width] = image.shape.slice(2) as [number, number];
  const [cos, sin, aspect] = [Math.cos(angle), Math.sin(angle), width / height];
  const theta = tensor([cos, -sin / aspect, x, sin * aspect, cos, y], [1, 2, 3]);
  const grid = affineGrid(theta, image.shape);
  return { moved: gridSample(image, grid, sampling), grid, theta, cos, sin, aspect };
}

const meanSquaredError = (image: Image, target: Image) => (pose: number[]) => {
  const { moved, grid, theta, cos, sin, aspect } = move(image, pose);
  const error = sub(moved, target);
  const count = error.data.length;
  const gradGrid = gridSampleBackward(mul(error, 2 / count), image, grid, { ...sampling, only: ['grid'] }).grid;
  const [a = 0, b = 0, x = 0, c = 0, d = 0, y = 0] = affineGridBackward(gradGrid, theta, image.shape).theta.data;
  const angle = cos * (c * aspect - b / aspect) - sin * (a + d);
  return { loss: error.data.reduce((sum, value) => sum + value * value, 0) / count, gradient: [angle, x, y] };
};

/** Yields ever better `[angle, x, y]`: first for copies blurred to `detail` cells a side, then for the sharp images. */
export function* align(image: Image, target: Image, detail = 8) {
  const blur = (sharp: Image) => {
    const small = interpolate(sharp, { size: detail, mode: 'bilinear', antialias: true });
    return interpolate(small, { size: sharp.shape.slice(2), mode: 'bicubic' });
  };
  const rough = yield* descend(meanSquaredError(blur(image), blur(target)), [0, 0, 0]);
  yield* descend(meanSquaredError(image, target), rough);
}
