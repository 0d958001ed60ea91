import { exp, poissonNllLoss, reshape, scope, tensor } from 'kernlet';
import { calibration } from '../../data/calibration';
import { bulkExtent, paint } from '../../data/picture';
import { comparisonJob, photoJob, scoped } from '../../worker/photo-job';
import type { Stopwatch } from '../../worker/stopwatch';
import { loadCounts, photonCounts, type Counts, type Pairs } from './count-data';
import { inputsAround, logFactorial, spaced } from './reference';
import { lossOptions, type CountsSettings } from './settings';

const CURVE_POINTS = 60;
const POINTS_IN_A_BAR = 33;

/** The picture has every row's loss. The reduced loss is that of the `complete` rows. */
function score(all: Pairs, complete: Pairs, settings: CountsSettings, time: Stopwatch) {
  const constant = tensor([settings.prediction]);
  const options = lossOptions(settings);
  const losses = poissonNllLoss(all.input ?? constant, all.target, { ...options, reduction: 'none' });
  const { value, milliseconds } = scope(() => {
    const [input, target] = [scoped(complete.input ?? constant), scoped(complete.target)];
    return time(() => poissonNllLoss(input, target, options));
  });
  // The mean is shown in any case.
  const facts = options.reduction === 'sum' ? { sum: value.item() } : undefined;
  const picture = paint({ shape: losses.shape, data: losses.data.slice() }, 'viridis', bulkExtent(losses.data));
  return { picture, milliseconds, facts, arrays: { losses: () => losses } };
}

/** Adds to each bar the share of rows that the predicted Poisson distribution gives it. */
function withPrediction({ bars }: Counts, settings: CountsSettings) {
  const options = { ...lossOptions(settings), full: false, reduction: 'none' } as const;
  return bars.map((bar) => {
    const { count, width } = bar;
    const counts = Float64Array.from(
      width === 1 ? [count] : spaced(count, count + width - 1, Math.min(width, POINTS_IN_A_BAR)),
    );
    // In float64, because for large counts the loss and log k! all but cancel.
    const losses = poissonNllLoss(tensor(Float64Array.of(settings.prediction)), tensor(counts), options).data;
    const sum = counts.reduce((total, own, at) => total + Math.exp(-(losses[at] ?? NaN) - logFactorial(own)), 0);
    return { ...bar, predicted: (sum * width) / counts.length };
  });
}

const fewer = (counts: Counts): Counts => counts.preview ?? counts;

export const scoreCounts = comparisonJob(loadCounts, fewer, (counts, settings: CountsSettings, time) => {
  const { mean, variance, complete } = counts;
  const { prediction, logInput } = settings;
  const options = { ...lossOptions(settings), reduction: settings.reduction === 'sum' ? 'sum' : 'mean' } as const;
  const { input } = complete;
  const points = scope(() => {
    const target = scoped(complete.target);
    const pointAt = (constant: number) => ({
      input: constant,
      loss: poissonNllLoss(input ?? tensor([constant]), target, options).item(),
    });
    const inputs = input ? [] : inputsAround(mean, logInput, prediction, CURVE_POINTS);
    return { curve: inputs.map(pointAt), current: pointAt(prediction) };
  });
  const scored = score(counts, complete, settings, time);
  const rows = complete.target.data.length;
  return {
    ...scored,
    ...points,
    arrays: { losses: () => reshape(scored.arrays.losses(), counts.shape) },
    reduction: settings.reduction,
    data: { rows, incomplete: counts.target.data.length - rows, mean, variance },
    histogram: withPrediction(counts, settings),
    calibration: input && calibration((logInput ? exp(input) : input).data, complete.target.data),
  };
});

export const scorePhoto = photoJob((photo, settings: CountsSettings, time) => {
  const pairs = { target: photonCounts(photo), input: undefined };
  return score(pairs, pairs, settings, time);
});
