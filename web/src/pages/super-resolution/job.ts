import { adaptiveAvgPool2d, clamp as clampTensor, interpolate, narrow, scope, sub, type Tensor } from 'kernlet';
import { bicubic, brightnessOf, enlarge } from '../../../../tests/examples/fsrcnn.ts';
import { loadWeights } from '../../../../tests/examples/weights.ts';
import { clamp, columnsOf, rowsOf } from '../../data/cells';
import type { Source } from '../../data/sources';
import { timeOnce } from '../../data/timing';
import { fetchSource, floatsOf, loadPhoto } from '../../worker/photos';
import { keepLatest } from '../../worker/replay';
import { paintRgb, rgbOf } from '../../worker/rgb';
import { firstRuns } from '../../worker/stopwatch';

export type Framing = Readonly<{ shrinkFirst: boolean; window: number; across: number; down: number }>;

type Floats = Tensor<'float32'>;

const SCALE = 3;
/** The most pixels across that the network gets in a drag. */
const PREVIEW_WINDOW = 72;

const loadModel = keepLatest(async (model: Source) => loadWeights(await (await fetchSource(model)).arrayBuffer()));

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
  const errors = floatsOf(scope(() => sub(clampTensor(brightnessOf(image), 0, 1), brightnessOf(truth))));
  let sum = 0;
  for (let at = 0; at < errors.length; at++) sum += (errors[at] ?? NaN) ** 2;
  return -10 * Math.log10(sum / errors.length);
}

type Request = Framing & Readonly<{ source: Source; model: Source; dragging?: boolean }>;

const isFirst = firstRuns();

export async function enlargePhoto({ source, model, dragging, ...framing }: Request) {
  const weights = await loadModel(model);
  const photo = await loadPhoto(source);
  const { part, preview } = scope(() => {
    const whole = cut(photo.tensor as Floats, framing);
    const tensor = dragging ? reduce(whole, framing) : whole;
    return { part: rgbOf({ ...photo, tensor }), preview: tensor !== whole };
  });
  const input = framing.shrinkFirst ? shrink(part) : part;
  const timed = timeOnce(() => enlarge(weights, input) as Floats);
  const [network, plain] = [timed.value, bicubic(input) as Floats];
  return {
    pictures: {
      FSRCNN: paintRgb(network),
      bicubic: paintRgb(plain),
      ...(framing.shrinkFirst && { original: paintRgb(part) }),
      input: paintRgb(input),
    },
    scores: framing.shrinkFirst ? { network: psnr(network, part), plain: psnr(plain, part) } : undefined,
    preview,
    cold: !dragging && isFirst({}),
    milliseconds: timed.milliseconds,
  };
}
