import { poissonNllLoss, tensor, type Tensor } from 'kernlet';
import Papa from 'papaparse';
import { columnsOf, range, rowsOf } from '../../data/cells';
import { formatCount } from '../../data/format';
import { meanOf, paint } from '../../data/picture';
import type { Source } from '../../data/sources';
import { timeRepeated } from '../../data/timing';
import { comparisonJob, photoJob } from '../../worker/photo-job';
import { fetchSource, floatsOf, isNpy, loadPhoto, readArray, type Photo } from '../../worker/photos';
import { inputsAround, logFactorial } from './reference';
import { lossOptions, type CountsSettings } from './settings';

interface Counts {
  readonly target: Tensor<'float32'>;
  readonly notices: readonly string[];
}

const MAX_COUNTS = 1920 * 1080;
const MAX_BARS = 256;
const CURVE_POINTS = 60;
const PHOTONS_AT_WHITE = 20;

/** A photo's first channel as photon counts. */
function photonCounts({ tensor: pixels, extent }: Photo): Tensor<'float32'> {
  const shape = [rowsOf(pixels), columnsOf(pixels)] as const;
  const channel = floatsOf(pixels).subarray(0, shape[0] * shape[1]);
  return tensor(
    channel.map((value) => Math.round((PHOTONS_AT_WHITE * value) / extent[1])),
    shape,
  );
}

async function readCounts(source: Source): Promise<Counts> {
  const content = await fetchSource(source);
  if (source.url.endsWith('.csv')) {
    const [, ...rows] = Papa.parse<string[]>(await content.text(), { skipEmptyLines: true }).data;
    return {
      target: tensor(
        Float32Array.from(rows, ([count]) => Number(count)),
        [rows.length],
      ),
      notices: [],
    };
  }
  if (!(await isNpy(content))) {
    const photo = await loadPhoto(source);
    const notice = `Its first channel is read as photon counts from 0 to ${PHOTONS_AT_WHITE}.`;
    return { target: photonCounts(photo), notices: [...photo.notices, notice] };
  }
  const data = floatsOf(await readArray(content));
  if (data.length === 0 || data.length > MAX_COUNTS) {
    throw new Error(`Expected 1 to ${formatCount(MAX_COUNTS)} counts, got ${formatCount(data.length)}.`);
  }
  const odd = data.findIndex((count) => !(count >= 0 && count < Infinity));
  if (odd >= 0) throw new Error(`Element ${odd} is ${data[odd] ?? NaN}, which is not a count.`);
  return {
    target: tensor(data, [data.length]),
    notices: [`All its ${formatCount(data.length)} numbers are read as counts.`],
  };
}

let cached: { readonly url: string; readonly counts: Counts } | undefined;

export async function loadCounts(source: Source): Promise<Counts> {
  if (cached?.url !== source.url) cached = { url: source.url, counts: await readCounts(source) };
  return cached.counts;
}

function score(target: Tensor<'float32'>, settings: CountsSettings) {
  const input = tensor([settings.prediction]);
  const options = lossOptions(settings);
  const { value, milliseconds } = timeRepeated(() => poissonNllLoss(input, target, options));
  const losses =
    options.reduction === 'none' ? value : poissonNllLoss(input, target, { ...options, reduction: 'none' });
  // The mean is shown in any case.
  const facts = options.reduction === 'sum' ? { sum: value.item() } : undefined;
  return { picture: paint(losses, 'viridis'), milliseconds, facts };
}

/** The share of rows with each count, beside the share that the predicted Poisson distribution gives it. */
function histogram(counts: Float32Array, settings: CountsSettings, last: number) {
  const bars = range(Math.min(Math.ceil(last) + 1, MAX_BARS));
  const rows = new Float64Array(bars.length);
  for (const count of counts) rows[Math.round(count)] = (rows[Math.round(count)] ?? 0) + 1;
  const options = { ...lossOptions(settings), full: false, reduction: 'none' } as const;
  const losses = poissonNllLoss(tensor([settings.prediction]), tensor(bars), options).data;
  return bars.map((count) => ({
    count,
    observed: (rows[count] ?? 0) / counts.length,
    predicted: Math.exp(-(losses[count] ?? NaN) - logFactorial(count)),
  }));
}

export const scoreCounts = comparisonJob(loadCounts, ({ target }, settings: CountsSettings) => {
  const mean = meanOf(target.data);
  const variance = meanOf(target.data.map((count) => (count - mean) ** 2));
  const { prediction, logInput } = settings;
  const options = { ...lossOptions(settings), reduction: settings.reduction === 'sum' ? 'sum' : 'mean' } as const;
  const pointAt = (input: number) => ({ input, loss: poissonNllLoss(tensor([input]), target, options).item() });
  return {
    ...score(target, settings),
    reduction: settings.reduction,
    data: { rows: target.data.length, mean, variance },
    histogram: histogram(target.data, settings, mean + 4 * Math.sqrt(variance)),
    curve: inputsAround(mean, logInput, prediction, CURVE_POINTS).map(pointAt),
    current: pointAt(prediction),
  };
});

export const scorePhoto = photoJob((photo, settings: CountsSettings) => score(photonCounts(photo), settings));
