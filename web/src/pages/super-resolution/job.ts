import { adaptiveAvgPool2d, clamp as clampTensor, interpolate, narrow, scope, sub, type Tensor } from 'kernlet';
import { bicubic, brightnessOf } from '../../../../examples/fsrcnn.ts';
import { clamp, columnsOf, rowsOf } from '../../data/cells';
import type { Source } from '../../data/sources';
import { timeOnce } from '../../data/timing';
import { loadPhoto } from '../../worker/photos';
import { paintRgb, rgbOf, splitAlpha } from '../../worker/rgb';
import { firstRuns } from '../../worker/stopwatch';
import { enlargeImage, loadModel, SCALE } from './network';

export type Framing = Readonly<{ shrinkFirst: boolean; window: number; across: number; down: number }>;

type Floats = Tensor<'float32'>;

/** The most pixels across that the network gets in a drag. */
const PREVIEW_WINDOW = 72;

/** The part of the photo in the window, in whole input pixels. */
function cut(photo: Floats, { shrinkFirst, window, across, down }: Framing): Floats {
  const unit = shrinkFirst ? SCALE : 1;
  const along = (image: Floats, dim: number, wanted: number, centre: number): Floats => {
    const side = image.shape[dim] ?? 0;
    const length = unit * Math.min(wanted, Math.floor(side / unit));
    if (length === 0) throw new Error(`The photo is too small to shrink: each side needs ${SCALE} pixels.`);
    return narrow(image, dim, clamp(Math.floor(centre * side - length / 2), 0, side - length), length);
  };
  return along(along(photo, 2, Math.round(0.75 * window), down), 3, window, across);
}

/** The same view in fewer pixels, to follow a drag with. */
function reduce(part: Floats, { shrinkFirst }: Framing): Floats {
  const unit = shrinkFirst ? SCALE : 1;
  const factor = PREVIEW_WINDOW / columnsOf(part);
  if (unit * factor >= 1) return part;
  return adaptiveAvgPool2d(part, [unit * Math.ceil(rowsOf(part) * factor), unit * PREVIEW_WINDOW]);
}

function shrink(image: Floats): Floats {
  const size = [rowsOf(image) / SCALE, columnsOf(image) / SCALE];
  return interpolate(image, { size, mode: 'bicubic', antialias: true });
}

/** Of the brightness, in decibels. */
function psnr(image: Floats, truth: Floats): number {
  const brightness = (of: Floats) => brightnessOf(splitAlpha(of)[0]);
  const errors = scope(() => sub(clampTensor(brightness(image), 0, 1), brightness(truth))).data;
  let sum = 0;
  for (let at = 0; at < errors.length; at++) sum += (errors[at] ?? NaN) ** 2;
  return -10 * Math.log10(sum / errors.length);
}

type Request = Framing & Readonly<{ source: Source; model: Source; dragging?: boolean }>;

const isFirst = firstRuns();

export async function enlargePhoto({ source, model, dragging, ...framing }: Request) {
  const fsrcnn = await loadModel(model);
  const photo = await loadPhoto(source);
  const { part, preview } = scope(() => {
    const whole = cut(photo.tensor, framing);
    const tensor = dragging ? reduce(whole, framing) : whole;
    return { part: rgbOf({ ...photo, tensor }), preview: tensor !== whole };
  });
  const input = framing.shrinkFirst ? shrink(part) : part;
  const timed = timeOnce(() => enlargeImage(fsrcnn, input));
  const [network, plain] = [timed.value, bicubic(input) as Floats];
  return {
    pictures: {
      FSRCNN: paintRgb(network),
      bicubic: paintRgb(plain),
      ...(framing.shrinkFirst && { original: paintRgb(part) }),
      input: paintRgb(input),
    },
    scores: framing.shrinkFirst ? { network: psnr(network, part), plain: psnr(plain, part) } : undefined,
    fullSize: photo.fullSize,
    preview,
    cold: !dragging && isFirst({}),
    milliseconds: timed.milliseconds,
  };
}
