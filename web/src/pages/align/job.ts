import { interpolate, scope, sub, type Tensor } from 'kernlet';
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

const loadImage = keepLatest(async (source: Source) => {
  const photo = await loadPhoto(source);
  const image = scope(() => resized(rgbOf(photo), SHOWN_SIDE));
  return { image, small: resized(image, COMPARED_SIDE) };
});

const prepare = keepLatest(async ({ source, rotate, shiftX, shiftY, detail }: Misalignment & { source: Source }) => {
  const { image, small } = await loadImage(source);
  const target = move(image, [(rotate * Math.PI) / 180, shiftX, shiftY]).moved;
  // The descent is given the two pictures and nothing else.
  return { image, target, after: replay(align(small, resized(target, COMPARED_SIDE), detail)) };
});

export async function alignPhoto({ steps, ...request }: Misalignment & { source: Source; steps: number }) {
  const { image, target, after } = await prepare(request);
  const progress = after(steps);
  const { moved } = move(image, progress.current.point);
  const error = brightnessOf(sub(moved, target));
  const difference = paint({ shape: error.shape.slice(2), data: floatsOf(error).map(Math.abs) }, 'magma', [0, 0.5]);
  return { ...progress, pictures: { target: paintRgb(target), estimate: paintRgb(moved), difference } };
}
