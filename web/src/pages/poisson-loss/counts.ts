import { poissonNllLoss, scope, tensor, type Tensor } from 'kernlet';
import Papa from 'papaparse';
import { columnsOf, range, rowsOf } from '../../data/cells';
import { formatCount } from '../../data/format';
import { bulkExtent, meanOf, paint } from '../../data/picture';
import type { Source } from '../../data/sources';
import { comparisonJob, photoJob, scoped } from '../../worker/photo-job';
import { fetchSource, floatsOf, isNpy, loadPhoto, perPhoto, readArray, reducedPhoto } from '../../worker/photos';
import type { Stopwatch } from '../../worker/stopwatch';
import { inputsAround, logFactorial } from './reference';
import { lossOptions, type CountsSettings } from './settings';

interface Counts {
  readonly target: Tensor<'float32'>;
  readonly notices: readonly string[];
  readonly mean: number;
  readonly variance: number;
  /** How many rows have each count, up to the last bar of the histogram. */
  readonly tally: Float64Array;
  /** Those of a smaller copy, if they come from a large photo. */
  readonly preview?: Counts;
}

const MAX_COUNTS = 1920 * 1080;
const MAX_BARS = 256;
const CURVE_POINTS = 60;
/** Small, as each point of the curve scores every pixel. */
const PREVIEW_SIDE = 240;
const PHOTONS_AT_WHITE = 20;

/** A photo's first channel as photon counts. */
const photonCounts = perPhoto(({ tensor: pixels, extent }): Tensor<'float32'> => {
  const shape = [rowsOf(pixels), columnsOf(pixels)] as const;
  const channel = floatsOf(pixels).subarray(0, shape[0] * shape[1]);
  return tensor(
    channel.map((value) => Math.round((PHOTONS_AT_WHITE * value) / extent[1])),
    shape,
  );
});

function summarised(target: Tensor<'float32'>, notices: readonly string[] = []): Counts {
  const mean = meanOf(target.data);
  const variance = meanOf(target.data.map((count) => (count - mean) ** 2));
  const tally = new Float64Array(Math.min(Math.ceil(mean + 4 * Math.sqrt(variance)) + 1, MAX_BARS));
  for (const count of target.data) tally[Math.round(count)] = (tally[Math.round(count)] ?? 0) + 1;
  return { target, notices, mean, variance, tally };
}

async function readCounts(source: Source): Promise<Counts> {
  const content = await fetchSource(source);
  if (source.url.endsWith('.csv')) {
    const [, ...rows] = Papa.parse<string[]>(await content.text(), { skipEmptyLines: true }).data;
    const counts = Float32Array.from(rows, ([count]) => Number(count));
    return summarised(tensor(counts, [counts.length]));
  }
  if (!(await isNpy(content))) {
    const photo = await loadPhoto(source);
    const notice = `Its first channel is read as photon counts from 0 to ${PHOTONS_AT_WHITE}.`;
    const counts = summarised(photonCounts(photo), [...photo.notices, notice]);
    const small = reducedPhoto(photo, PREVIEW_SIDE);
    return small === photo ? counts : { ...counts, preview: summarised(photonCounts(small)) };
  }
  const data = floatsOf(await readArray(content));
  if (data.length === 0 || data.length > MAX_COUNTS) {
    throw new Error(`Expected 1 to ${formatCount(MAX_COUNTS)} counts, got ${formatCount(data.length)}.`);
  }
  const odd = data.findIndex((count) => !(count >= 0 && count < Infinity));
  if (odd >= 0) throw new Error(`Element ${odd} is ${data[odd] ?? NaN}, which is not a count.`);
  return summarised(tensor(data, [data.length]), [`All its ${formatCount(data.length)} numbers are read as counts.`]);
}

let cached: { readonly url: string; readonly counts: Counts } | undefined;

export async function loadCounts(source: Source): Promise<Counts> {
  if (cached?.url !== source.url) cached = { url: source.url, counts: await readCounts(source) };
  return cached.counts;
}

function score(counts: Tensor<'float32'>, settings: CountsSettings, time: Stopwatch) {
  const input = tensor([settings.prediction]);
  const options = lossOptions(settings);
  const { value, milliseconds, losses } = scope(() => {
    const target = scoped(counts);
    const timed = time(() => poissonNllLoss(input, target, options));
    return { ...timed, losses: poissonNllLoss(input, target, { ...options, reduction: 'none' }) };
  });
  // The mean is shown in any case.
  const facts = options.reduction === 'sum' ? { sum: value.item() } : undefined;
  return { picture: paint(losses, 'viridis', bulkExtent(floatsOf(losses))), milliseconds, facts };
}

/** The share of rows with each count, beside the share that the predicted Poisson distribution gives it. */
function histogram({ target, tally }: Counts, settings: CountsSettings) {
  const bars = range(tally.length);
  const options = { ...lossOptions(settings), full: false, reduction: 'none' } as const;
  const losses = poissonNllLoss(tensor([settings.prediction]), tensor(bars), options).data;
  return bars.map((count) => ({
    count,
    observed: (tally[count] ?? 0) / target.data.length,
    predicted: Math.exp(-(losses[count] ?? NaN) - logFactorial(count)),
  }));
}

const fewer = (counts: Counts): Counts => counts.preview ?? counts;

export const scoreCounts = comparisonJob(loadCounts, fewer, (counts, settings: CountsSettings, time) => {
  const { mean, variance } = counts;
  const { prediction, logInput } = settings;
  const options = { ...lossOptions(settings), reduction: settings.reduction === 'sum' ? 'sum' : 'mean' } as const;
  const points = scope(() => {
    const target = scoped(counts.target);
    const pointAt = (input: number) => ({ input, loss: poissonNllLoss(tensor([input]), target, options).item() });
    return { curve: inputsAround(mean, logInput, prediction, CURVE_POINTS).map(pointAt), current: pointAt(prediction) };
  });
  return {
    ...score(counts.target, settings, time),
    ...points,
    reduction: settings.reduction,
    data: { rows: counts.target.data.length, mean, variance },
    histogram: histogram(counts, settings),
  };
});

export const scorePhoto = photoJob((photo, settings: CountsSettings, time) =>
  score(photonCounts(photo), settings, time),
);
