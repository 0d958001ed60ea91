import { cat, narrow, toImageData, type TensorLike } from 'kernlet';
import { columnsOf, planesOf, rowsOf, type Values } from './cells';
import { COLOUR_MAPS, colourOf, NON_FINITE, type ColourMap, type Extent, type Rgb, type Scale } from './colours';

/** Says that a picture's numbers are an image file's levels, and which number is its highest level. */
export interface Levels {
  readonly white: number;
  readonly depth: 8 | 16;
}

/**
 * The planes of a tensor that are drawn, and their pixels. Two to four planes are grey or colour, with any alpha; one goes
 * through a colour map. The shape is that of the whole tensor.
 */
export interface Picture extends Values {
  readonly data: Float32Array;
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  readonly scale: Scale;
  readonly mean: number;
  readonly levels?: Levels | undefined;
  /** The height and width at which a fine pattern repeats, if the picture may have one. */
  readonly period?: readonly [number, number];
}

/** RGBA pixels alone. */
export type Bitmap = Pick<Picture, 'width' | 'height' | 'pixels'>;

export function finiteExtent(data: Float32Array): Extent {
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < data.length; index++) {
    const value = data[index] ?? NaN;
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

const TAIL = 0.05;
const TAIL_SAMPLES = 4096;

/** The finite extent, less a thin tail at either end that would take most of the colours. */
export function bulkExtent(data: Float32Array): Extent {
  const [low, high] = finiteExtent(data);
  const step = Math.ceil(data.length / TAIL_SAMPLES);
  const sorted = data.filter((value, index) => index % step === 0 && Number.isFinite(value)).sort();
  const tail = Math.floor(TAIL * sorted.length);
  const [from, to] = [sorted[tail] ?? low, sorted.at(-1 - tail) ?? high];
  const span = to - from;
  return span > 0 ? [from - low > span ? from : low, high - to > span ? to : high] : [low, high];
}

export function meanOf(data: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < data.length; index++) sum += data[index] ?? NaN;
  return sum / data.length;
}

/** An opaque pixel as one word. Browsers are little-endian. */
const wordOf = ([red, green, blue]: Rgb): number => red | (green << 8) | (blue << 16) | (255 << 24);

function paintMapped(data: Float32Array, area: number, scale: Scale): Picture['pixels'] {
  const [low, high] = scale.extent;
  const palette = Int32Array.from(COLOUR_MAPS[scale.map], wordOf);
  const words = new Int32Array(area);
  const gain = 255 / (high - low);
  const count = Math.min(data.length, area);
  if (high > low) {
    for (let at = 0; at < count; at++) {
      const level = ((data[at] ?? 0) - low) * gain + 0.5;
      words[at] = palette[level < 255 ? (level > 0 ? level | 0 : 0) : 255] ?? 0;
    }
  } else {
    words.fill(wordOf(colourOf(low, scale)), 0, count);
  }
  return new Uint8ClampedArray(words.buffer);
}

/** Gives NaN and the infinities, in any of a pixel's planes, their own colours. Gives those that it found. */
function markNonFinite(pixels: Picture['pixels'], data: Float32Array, planes: number, scale: Scale): number[] {
  const words = new Int32Array(pixels.buffer);
  const found = new Set<number>();
  for (let at = 0; at < Math.min(words.length, data.length); at++) {
    let sum = 0;
    for (let plane = 0; plane < planes; plane++) sum += data[plane * words.length + at] ?? 0;
    if (Number.isFinite(sum)) continue;
    words[at] = wordOf(colourOf(sum, scale));
    found.add(sum);
  }
  return NON_FINITE.filter((value) => found.has(value));
}

/** Repeats the grey of a picture of grey and alpha. */
function inColour(image: { data: Float32Array; shape: number[] }): TensorLike {
  if (planesOf(image) !== 2) return image;
  const grey = narrow(image, 0, 0, 1);
  return cat<TensorLike>([grey, grey, image]);
}

/** Without an `extent` the colours span the finite values. A 1-D tensor is wrapped into rows. */
export function paint(values: Values, map: ColourMap, extent?: Extent): Picture {
  const { shape } = values;
  const data = values.data instanceof Float32Array ? values.data : Float32Array.from(values.data);
  const wraps = shape.length === 1 && data.length > 64;
  const width = wraps ? Math.ceil(Math.sqrt(6 * data.length)) : columnsOf(values);
  const height = wraps ? Math.ceil(data.length / width) : rowsOf(values);
  const whole = map === 'viridis' || !extent ? finiteExtent(data) : extent;
  const ends = extent ?? whole;
  const scale = { map, extent: ends, open: [whole[0] < ends[0], whole[1] > ends[1]] as const };
  const [low, high] = scale.extent;
  const planes = map === 'grey' ? planesOf(values) : 1;
  const pixels =
    planes > 1 && high > low
      ? toImageData(inColour({ data, shape: [planes, height, width] }), { range: [low, high] }).data
      : paintMapped(data, width * height, scale);
  const mean = meanOf(data);
  const nonFinite = Number.isFinite(mean) ? [] : markNonFinite(pixels, data, planes, scale);
  return { shape, data, width, height, pixels, scale: { ...scale, nonFinite, inColour: planes > 1 }, mean };
}
