import { readNpz, tensor, type Step, type Tensor } from 'kernlet';
import { distance, relativeError } from '../../../../../examples/first-difference.ts';
import type { Source } from '../../../data/sources';
import { fetchSource } from '../../../worker/photos';
import { match, type Matching } from './matching';
import { floatsOf, hasChannelsLast, planesIn } from './planes';
import { sessionOf } from './session';

export interface Match {
  /** The step's. */
  readonly index: number;
  /** The recorded result's. */
  readonly name: string;
  /** The recorded result's, if it cannot be laid over the step's. */
  readonly otherShape: readonly number[] | undefined;
  readonly error: number;
  /** The plane with the largest difference. */
  readonly channel: number;
}

export interface Comparison {
  /** The run's. */
  readonly id: number;
  readonly url: string;
  /** In the order of the steps. */
  readonly matches: readonly Match[];
  readonly unmatched: readonly (readonly [name: string, reason: string])[];
  /** Whether every step that ends the graph was compared. If not, a fault may lie behind the last match. */
  readonly reachesOutputs: boolean;
}

let pairs: Matching['pairs'] | undefined;

/** Another rank is a view of the same numbers. Other sizes at the same rank are another layout. */
const lineUp = (a: Tensor, b: Tensor): boolean =>
  a.shape.length === b.shape.length ? a.shape.join() === b.shape.join() : a.numel() === b.numel();

/** |step − recorded|, if the last recording has a result of its shape for it. */
export function differenceOf(step: Step): Tensor<'float32'> | undefined {
  const reference = pairs?.get(step)?.tensor;
  if (!reference || !lineUp(step.output, reference)) return undefined;
  const theirs = floatsOf(reference);
  const gaps = floatsOf(step.output).map((value, at) => distance(value, theirs[at] ?? NaN));
  return tensor(gaps, [...step.output.shape]);
}

function worstPlane(step: Step): number {
  const gaps = differenceOf(step);
  if (!gaps?.numel()) return 0;
  const { data, count } = planesIn(gaps, hasChannelsLast(step));
  let worst = 0;
  for (let at = 1; at < data.length; at++) if ((data[at] ?? 0) > (data[worst] ?? 0)) worst = at;
  return Math.floor(worst / (data.length / count));
}

async function readRecording(recording: Source): Promise<Record<string, Tensor>> {
  const { tensors } = readNpz(await fetchSource(recording));
  if (Object.keys(tensors).length === 0) throw new Error('It holds no arrays.');
  return tensors;
}

export const checkRecording = async (recording: Source): Promise<number> =>
  Object.keys(await readRecording(recording)).length;

/** Gives nothing without a recording. */
export async function compareRun({
  id,
  recording,
}: {
  id: number;
  recording: Source | undefined;
}): Promise<Comparison | undefined> {
  if (!recording) return undefined;
  const { steps } = sessionOf(id);
  const matching = match(steps, await readRecording(recording));
  pairs = matching.pairs;
  const matches = steps.flatMap((step, index) => {
    const pair = matching.pairs.get(step);
    if (!pair) return [];
    const otherShape = lineUp(step.output, pair.tensor) ? undefined : pair.tensor.shape;
    const error = otherShape ? Infinity : relativeError(step.output, pair.tensor);
    return [{ index, name: pair.name, otherShape, error, channel: error > 0 ? worstPlane(step) : 0 }];
  });
  const read = new Set(steps.flatMap(({ inputNames }) => inputNames));
  const reachesOutputs = steps.every((step) => step.op === 'input' || read.has(step.name) || matching.pairs.has(step));
  return { id, url: recording.url, matches, unmatched: [...matching.unmatched], reachesOutputs };
}
