import { rgb } from 'd3-color';
import { schemeTableau10 } from 'd3-scale-chromatic';
import { scope, tensor, type Tensor } from 'kernlet';
import { countOf } from '../../../data/cells';
import type { Rgb } from '../../../data/colours';
import { npyBlob } from '../../../data/npy';
import { finiteExtent, paint, type Bitmap, type Picture } from '../../../data/picture';
import { timeOnce } from '../../../data/timing';
import { originalPhoto } from '../../../worker/photo-job';
import { pngOf } from '../../../worker/png';
import { asPicture as pictureOf } from '../request';
import { fromFrame } from './inputs';
import { planeOf, planesIn, type Planes } from './planes';
import { sessionOf, type Session } from './session';

export type OutputKind = 'picture' | 'mask' | 'classes';

export interface OutputRequest {
  readonly id: number;
  readonly name: string;
  /** Without one that the output can be, its shape and values choose. */
  readonly kind: OutputKind | undefined;
}

interface Drawing {
  readonly picture?: Picture;
  /** To lay over the photo. */
  readonly tint?: Bitmap;
  readonly classes?: readonly { readonly index: number; readonly score: number; readonly probability: number }[];
  /** How the numbers were read. */
  readonly note: string;
}

export interface OutputView extends Drawing {
  readonly shape: readonly number[];
  readonly kind: OutputKind | undefined;
  readonly kinds: readonly OutputKind[];
}

const TOP = 5;
const MASK_COLOUR: Rgb = [255, 106, 43];
const MASK_OPACITY = 150;
const CLASS_COLOURS = schemeTableau10.map((colour): Rgb => [rgb(colour).r, rgb(colour).g, rgb(colour).b]);

function isUnit(data: Float32Array): boolean {
  const [low, high] = finiteExtent(data);
  return low >= 0 && high <= 1;
}

function asClasses({ data, shape }: Planes): Drawing {
  const scores = tensor(data.slice(0, shape.at(-1)));
  // Sigmoids, for one label or several, are probabilities although they do not sum to 1.
  const [{ data: probabilities }, note] = isUnit(scores.data)
    ? [scores, 'The scores are from 0 to 1, and are shown as they are.']
    : scores.numel() === 1
      ? [scores.sigmoid(), 'The bar is the sigmoid of the score.']
      : [scores.softmax(0), 'The bars are the softmax of the scores.'];
  const classes = Array.from(scores.topk(Math.min(TOP, scores.numel())).indices.data, Number).map((index) => ({
    index,
    score: scores.data[index] ?? NaN,
    probability: probabilities[index] ?? NaN,
  }));
  return { classes, note };
}

function asPicture(planes: Planes): Drawing {
  const { count, shape, data } = planes;
  if (count === 3) {
    const picture = paint({ shape: [3, ...shape], data: data.slice() }, 'grey', isUnit(data) ? [0, 1] : undefined);
    return { picture, note: 'The channels are drawn as red, green and blue.' };
  }
  return {
    picture: paint(planeOf(planes, 0), 'viridis'),
    note: count > 1 ? `This is the first of ${count} channels. Its step shows the others.` : '',
  };
}

function asMask({ count, shape, data }: Planes, whole: boolean): Drawing {
  const classes = count > 1 || whole;
  const values =
    count > 1
      ? tensor(data, [count, ...shape])
          .argmax(0)
          .to('float32').data
      : data.slice();
  const picture = paint({ shape, data: values }, 'viridis');
  const strengths = classes || isUnit(values) ? values : tensor(values).sigmoid().data;
  const pixels = new Uint8ClampedArray(4 * values.length);
  for (let at = 0; at < values.length; at++) {
    const strength = strengths[at] ?? 0;
    pixels.set((classes && CLASS_COLOURS[strength % CLASS_COLOURS.length]) || MASK_COLOUR, 4 * at);
    pixels[4 * at + 3] = MASK_OPACITY * Math.min(strength, 1);
  }
  const single = `Orange follows the ${strengths === values ? 'output' : 'sigmoid of the output'}, from 0 to 1.`;
  const note = classes ? 'Each pixel has the colour of its class, and class 0 is clear.' : single;
  return { picture, tint: { width: picture.width, height: picture.height, pixels }, note };
}

const aspectOf = ([height = 1, width = 1]: readonly number[]): number => width / height;

function viewOf(output: Tensor, wanted: OutputKind | undefined, { pictures, request }: Session): OutputView {
  const { shape } = output;
  const photo = pictures[0] && pictureOf(pictures[0], request.preprocessing.size);
  if (countOf(shape) === 0) return { shape, kind: undefined, kinds: [], note: 'This output is empty.' };
  const batch = shape.length === 4 && (shape[0] ?? 1) > 1;
  const planes = planesIn(batch ? output.narrow(0, 0, 1) : output);
  const scores = planes.shape.length === 1 || shape.length === 2;
  const whole = !output.dtype.startsWith('float');
  const kinds: OutputKind[] = scores ? ['classes', 'picture'] : photo ? ['mask', 'picture'] : ['picture'];
  const coversPhoto = photo && Math.abs(Math.log2(aspectOf(planes.shape) / aspectOf(photo.size))) < 1;
  const seemsMask = coversPhoto && (planes.count === 1 ? whole || isUnit(planes.data) : planes.count !== 3);
  const likely = kinds[0] === 'mask' && !seemsMask ? 'picture' : kinds[0];
  const kind = wanted && kinds.includes(wanted) ? wanted : likely;
  const drawing = kind === 'classes' ? asClasses(planes) : kind === 'mask' ? asMask(planes, whole) : asPicture(planes);
  const several = batch || (kind === 'classes' && planes.shape.length > 1);
  return { ...drawing, shape, kind, kinds, note: `${several ? 'This is the first sample. ' : ''}${drawing.note}` };
}

function pick(outputs: Readonly<Record<string, Tensor>>, name: string): Tensor {
  const output = outputs[name];
  if (!output) throw new Error(`The model has no output “${name}”.`);
  return output;
}

export function viewOutput({ id, name, kind }: OutputRequest): OutputView {
  const session = sessionOf(id);
  return viewOf(pick(session.outputs, name), kind, session);
}

/** Runs the compiled model with a frame in the photo's place. */
export function viewFrame({ id, name, kind, frame }: OutputRequest & { frame: Bitmap }) {
  const session = sessionOf(id);
  const { model, inputs, pictures, request } = session;
  const frames = pictures.map(
    (info) => [info.name, scope(() => fromFrame(frame, info, request.preprocessing))] as const,
  );
  const { value, milliseconds } = timeOnce(() => model.run({ ...inputs, ...Object.fromEntries(frames) }));
  return { view: viewOf(pick(value, name), kind, session), milliseconds };
}

/** Each layer is stretched over the first. */
async function pngOfLayers(...layers: [Bitmap, ...Bitmap[]]): Promise<Blob> {
  const canvas = new OffscreenCanvas(layers[0].width, layers[0].height);
  for (const { pixels, width, height } of layers) {
    const image = await createImageBitmap(new ImageData(pixels, width, height));
    canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  }
  return canvas.convertToBlob();
}

export async function saveOutput(wanted: OutputRequest & { format: 'png' | 'npy' }): Promise<Blob> {
  const { outputs, request } = sessionOf(wanted.id);
  const view = wanted.format === 'png' ? viewOutput(wanted) : undefined;
  if (view?.tint) return pngOfLayers(await originalPhoto(request.photo), view.tint);
  return view?.picture ? pngOf(view.picture) : npyBlob(pick(outputs, wanted.name));
}
