import { interpolate, scope, sub, tensor, type Tensor } from 'kernlet';
import { align, move } from '../../../../tests/examples/align.ts';
import { brightnessOf } from '../../../../tests/examples/fsrcnn.ts';
import { columnsOf, rowsOf } from '../../data/cells';
import { paint } from '../../data/picture';
import type { Source } from '../../data/sources';
import { floatsOf, loadPhoto } from '../../worker/photos';
import { keepLatest, replay } from '../../worker/replay';
import { paintRgb, rgbOf } from '../../worker/rgb';

export type Misalignment = Readonly<{ rotate: number; shiftX: number; shiftY: number; detail: number }>;

const SHOWN_SIDE = 360;
const COMPARED_SIDE = 72;

function resized(image: Tensor<'float32'>, longerSide: number): Tensor<'float32'> {
  const sides = [rowsOf(image), columnsOf(image)];
  const size = sides.map((side) => Math.max(1, Math.round((side * longerSide) / Math.max(...sides))));
  return interpolate(image, { size, mode: 'bilinear', antialias: true });
}

const movedBy = (image: Tensor<'float32'>, pose: readonly number[]) => scope(() => move(image, pose).moved);

const loadImage = keepLatest(async (source: Source) => {
  const photo = await loadPhoto(source);
  const image = scope(() => resized(rgbOf(photo), SHOWN_SIDE));
  return { image, small: resized(image, COMPARED_SIDE) };
});

const prepare = keepLatest(async ({ source, rotate, shiftX, shiftY, detail }: Misalignment & { source: Source }) => {
  const { image, small } = await loadImage(source);
  const target = movedBy(image, [(rotate * Math.PI) / 180, shiftX, shiftY]);
  // The descent is given the two pictures and nothing else.
  return { image, target, after: replay(align(small, resized(target, COMPARED_SIDE), detail)) };
});

export async function alignPhoto({ steps, ...request }: Misalignment & { source: Source; steps: number }) {
  const { image, target, after } = await prepare(request);
  const progress = after(steps);
  const moved = movedBy(image, progress.current.point);
  const error = scope(() => brightnessOf(sub(moved, target)));
  const data = floatsOf(error);
  for (let at = 0; at < data.length; at++) data[at] = Math.abs(data[at] ?? NaN);
  const difference = paint({ shape: error.shape.slice(2), data }, 'magma', [0, 0.5]);
  // The target is kept for the next step, so the page gets a copy.
  return {
    ...progress,
    pictures: { target: paintRgb(tensor(target.data.slice(), target.shape)), estimate: paintRgb(moved), difference },
  };
}
