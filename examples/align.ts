import { affineGrid, affineGridBackward, gridSampleBackward, ones, scope, tensor, type Tensor } from 'kernlet';
import { descend } from './descend.ts';

type Image = Tensor<'float32'>;

const SAMPLING = { mode: 'bicubic', paddingMode: 'border' } as const;
/** Pixels this near to an edge are blended with the padding, by bicubic taps or by resizing. */
const MARGIN = 3;
const ROUNDS = 3;
/** Copies of this size are enough to come near. */
const SMALL_SIDE = 72;

/** Samples `image` turned by `angle` radians and shifted by `x` and `y`, where a whole side is 2. */
export function move(image: Image, [angle = 0, x = 0, y = 0]: readonly number[]) {
  const [cos, sin, aspect] = [Math.cos(angle), Math.sin(angle), image.size(3) / image.size(2)];
  const theta = tensor([cos, -sin / aspect, x, sin * aspect, cos, y], [1, 2, 3]);
  const grid = affineGrid(theta, image.shape);
  return { moved: image.gridSample(grid, SAMPLING), grid, theta, cos, sin, aspect };
}

export function resized(image: Image, longerSide: number): Image {
  const sides = image.shape.slice(2);
  const size = sides.map((side) => Math.max(1, Math.round((side * longerSide) / Math.max(...sides))));
  return image.interpolate({ size, mode: 'bilinear', antialias: true });
}

/** The mean squared error of the pixels where `mask` is 1, as a function of the pose. */
function errorWithin(mask: Image, image: Image, target: Image) {
  const count = mask.sum().item() * image.size(1);
  return (pose: number[]) =>
    scope(() => {
      const { moved, grid, theta, cos, sin, aspect } = move(image, pose);
      const error = moved.sub(target).mul(mask);
      const back = gridSampleBackward(error.mul(2 / count), image, grid, { ...SAMPLING, only: ['grid'] });
      const [a = 0, b = 0, x = 0, c = 0, d = 0, y = 0] = affineGridBackward(back.grid, theta, image.shape).theta.data;
      const angle = cos * (c * aspect - b / aspect) - sin * (a + d);
      // The last steps change the loss by less than float32 can tell.
      return { loss: error.to('float64').pow(2).sum().item() / count, gradient: [angle, x, y] };
    });
}

/** 1 for each pixel that is inside both pictures at this pose, and 0 for the others. */
function overlapAt(image: Image, pose: number[]): Image {
  const bounds = tensor([image.size(3), image.size(2)].map((side) => 1 - (2 * MARGIN) / side));
  const inside = (at: number[]) => move(image, at).grid.abs().lt(bounds).amin(-1);
  return scope(() => inside(pose).logicalAnd(inside([])).to('float32'));
}

/** The overlap is held still for a descent, or shrinking it would count as progress. */
function* alignOverlap(image: Image, target: Image, pose: number[]) {
  for (let round = 0; round < ROUNDS; round++) {
    const [mask, start] = [overlapAt(image, pose), pose];
    if (mask.amax().item() === 0) break;
    pose = yield* descend(errorWithin(mask, image, target), start);
    if (pose.every((value, index) => Math.abs(value - (start[index] ?? 0)) < 0.01)) break;
  }
  return pose;
}

/** Yields ever better `[angle, x, y]`, starting on copies that are blurred to `detail` cells a side. */
export function* align(image: Image, target: Image, detail = 8) {
  const side = Math.min(SMALL_SIDE, Math.max(image.size(2), image.size(3)));
  const [small, smallTarget] = [resized(image, side), resized(target, side)];
  const size = small.shape.slice(2);
  const blur = (sharp: Image) =>
    sharp.interpolate({ size: detail, mode: 'bilinear', antialias: true }).interpolate({ size, mode: 'bicubic' });

  // Padding helps to come near, but its pixels pull the answer aside, so the last descents leave them out.
  let pose = yield* descend(errorWithin(ones(size), blur(small), blur(smallTarget)), [0, 0, 0]);
  pose = yield* descend(errorWithin(ones(size), small, smallTarget), pose);
  pose = yield* alignOverlap(small, smallTarget, pose);
  yield* alignOverlap(image, target, pose);
}
