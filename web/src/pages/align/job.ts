import { scope, sub, type Tensor } from 'kernlet';
import { align, move, resized } from '../../../../examples/align.ts';
import { brightnessOf } from '../../../../examples/fsrcnn.ts';
import { paint } from '../../data/picture';
import type { Source } from '../../data/sources';
import { loadPhoto } from '../../worker/photos';
import { keepLatest, replay } from '../../worker/replay';
import { paintRgb, rgbOf, splitAlpha } from '../../worker/rgb';

export type Misalignment = Readonly<{ rotate: number; shiftX: number; shiftY: number; detail: number }>;

const SHOWN_SIDE = 360;

const movedBy = (image: Tensor<'float32'>, pose: readonly number[]) => scope(() => move(image, pose).moved);

const loadImage = keepLatest(async (source: Source) => {
  const photo = await loadPhoto(source);
  return scope(() => resized(rgbOf(photo), SHOWN_SIDE));
});

const prepare = keepLatest(async ({ source, rotate, shiftX, shiftY, detail }: Misalignment & { source: Source }) => {
  const image = await loadImage(source);
  const target = movedBy(image, [(rotate * Math.PI) / 180, shiftX, shiftY]);
  // The descent is given the two pictures and nothing else.
  return { image, target, after: replay(align(image, target, detail)) };
});

export async function alignPhoto({ steps, ...request }: Misalignment & { source: Source; steps: number }) {
  const { image, target, after } = await prepare(request);
  const progress = after(steps);
  const moved = movedBy(image, progress.current.point);
  const [colour, alpha] = splitAlpha(sub(moved, target));
  const data = (brightnessOf(colour).data as Float32Array).map((error, at) =>
    Math.max(Math.abs(error), Math.abs(alpha?.data[at] ?? 0)),
  );
  const difference = paint({ shape: moved.shape.slice(2), data }, 'magma', [0, 0.5]);
  return { ...progress, pictures: { target: paintRgb(target), estimate: paintRgb(moved), difference } };
}
