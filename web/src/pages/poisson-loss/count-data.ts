import { narrow, readNpy, reshape, tensor, type Tensor } from 'kernlet';
import { columnsOf, countOf, rowsOf } from '../../data/cells';
import { formatCount, formatNumber, formatShape } from '../../data/format';
import { meanOf } from '../../data/picture';
import type { Contents, Source } from '../../data/sources';
import { readTable } from '../../data/table';
import { asFloats, isNpy } from '../../worker/arrays';
import { fetchSource, loadPhoto, perPhoto, reducedPhoto } from '../../worker/photos';
import { keepLatest } from '../../worker/replay';

type Floats = Tensor<'float32'>;

export interface CountSources {
  readonly counts: Source;
  /** Whether the counts are a photo's photons. */
  readonly isPhoto: boolean;
  /** Without them, one prediction serves every row. */
  readonly predictions: Source | undefined;
}

export interface Pairs {
  readonly target: Floats;
  readonly input: Floats | undefined;
}

export interface Counts extends Pairs {
  /** That of the visitor's array. */
  readonly shape: readonly number[];
  /** The rows that lack neither number. */
  readonly complete: Pairs;
  readonly mean: number;
  readonly variance: number;
  /** The share of the rows in each bar of a histogram, which holds `width` counts from `count` up. */
  readonly bars: readonly { count: number; width: number; observed: number }[];
  /** Those of a smaller copy, if they come from a large photo. */
  readonly preview?: Counts;
}

const MAX_COUNTS = 1920 * 1080;
const MAX_BARS = 256;
const WIDE_BARS = 60;
/** Small, as each point of the curve scores every pixel. */
const PREVIEW_SIDE = 240;

const PHOTONS_AT_WHITE = 20;

/** The first plane that is shown of a photo, as photon counts. */
export const photonCounts = perPhoto(({ tensor: pixels, shown, extent: [black, white] }): Floats => {
  const shape = [rowsOf(pixels), columnsOf(pixels)] as const;
  const plane = narrow(pixels, 1, shown.first, 1).data;
  return tensor(
    plane.map((value) => Math.round((PHOTONS_AT_WHITE * (value - black)) / (white - black))),
    shape,
  );
});

function barsOf(counts: Float32Array, mean: number, variance: number): Counts['bars'] {
  const end = Math.ceil(mean + 4 * Math.sqrt(variance)) + 1;
  const start = end <= MAX_BARS ? 0 : Math.max(0, Math.floor(mean - 4 * Math.sqrt(variance)));
  const width = end <= MAX_BARS ? 1 : Math.ceil((end - start) / WIDE_BARS);
  const tally = new Float64Array(Math.ceil((end - start) / width));
  for (const count of counts) {
    const bar = Math.floor((Math.round(count) - start) / width);
    tally[bar] = (tally[bar] ?? 0) + 1;
  }
  return Array.from(tally, (rows, bar) => ({ count: start + bar * width, width, observed: rows / counts.length }));
}

function summarised(target: Floats, input?: Floats, shape = target.shape): Counts {
  const [counts, predictions] = [target.data, input?.data];
  const known = (values: Float32Array): Floats =>
    tensor(values.filter((_, row) => !Number.isNaN(counts[row]) && !Number.isNaN(predictions?.[row])));
  const complete = { target: known(counts), input: predictions && known(predictions) };
  if (complete.target.data.length === 0) throw new Error('No row has both a count and a prediction.');
  const mean = meanOf(complete.target.data);
  const variance = meanOf(complete.target.data.map((count) => (count - mean) ** 2));
  return { target, input, shape, complete, mean, variance, bars: barsOf(complete.target.data, mean, variance) };
}

/** An array, or the first column of the sample's table. */
async function readList(source: Source) {
  const file = await fetchSource(source);
  const column = (): Float64Array => readTable(new TextDecoder().decode(file)).columns[0]?.values ?? new Float64Array();
  const array = isNpy(file) ? readNpy(file) : tensor(column());
  const count = countOf(array.shape);
  if (count > 0 && count <= MAX_COUNTS) return asFloats(array);
  throw new Error(`Expected 1 to ${formatCount(MAX_COUNTS)} numbers, got ${formatCount(count)}.`);
}

async function readCounts(source: Source): Promise<Floats> {
  const { floats } = await readList(source);
  const odd = floats.data.findIndex((count) => count < 0 || count === Infinity);
  if (odd >= 0) throw new Error(`Element ${odd} is ${formatNumber(floats.data[odd] ?? NaN)}, which is not a count.`);
  return floats;
}

export const loadCounts = keepLatest(async ({ counts, isPhoto, predictions }: CountSources): Promise<Counts> => {
  const photo = isPhoto && (await loadPhoto(counts));
  const given = photo ? photonCounts(photo) : await readCounts(counts);
  const target = photo ? given : reshape(given, [-1]);
  if (!predictions) {
    const small = photo && reducedPhoto(photo, PREVIEW_SIDE);
    const preview = small && small !== photo && summarised(photonCounts(small));
    return { ...summarised(target, undefined, given.shape), ...(preview && { preview }) };
  }
  const { data, shape } = (await readList(predictions)).floats;
  const [wanted, got] = [countOf(target.shape), data.length];
  if (got !== wanted && got !== 1) {
    throw new Error(
      `There are ${formatCount(got)} predictions for ${formatCount(wanted)} counts. Paste as many of each.`,
    );
  }
  const sides = [shape, given.shape].map((sizes) => sizes.filter((size) => size > 1));
  if (sides.every(({ length }) => length > 1) && sides[0]?.join() !== sides[1]?.join()) {
    throw new Error(`The predictions are ${formatShape(shape)}, and the counts ${formatShape(given.shape)}.`);
  }
  const input = tensor(got === 1 ? new Float32Array(wanted).fill(data[0] ?? NaN) : data, target.shape);
  return summarised(target, input, given.shape);
});

export async function checkCounts(source: Source): Promise<Contents> {
  const { mean } = await loadCounts({ counts: source, isPhoto: false, predictions: undefined });
  return { notices: [], meanCount: mean };
}

export async function checkPredictions(source: Source): Promise<Contents> {
  await readList(source);
  return { notices: [] };
}
