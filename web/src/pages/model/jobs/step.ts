import { adaptiveAvgPool2d, type Step, type Tensor } from 'kernlet';
import { clamp, columnsOf, countOf, range, rowsOf, type Values } from '../../../data/cells';
import type { Extent } from '../../../data/colours';
import { npyBlob } from '../../../data/npy';
import { finiteExtent, meanOf, paint, type Picture } from '../../../data/picture';
import { differenceOf } from './compare';
import { pageOf } from './excerpts';
import { fieldOf, type SamplingField } from './field';
import { floatsOf, hasChannelsLast, planeOf, planesIn, type Planes } from './planes';
import { stepOf } from './session';

export const CHANNELS_SHOWN = 16;
const THUMBNAIL_SIDE = 96;
const WEIGHT_SIDE = 512;

export interface Weight {
  readonly shape: readonly number[];
  readonly extent: Extent;
  /** A row for each index of its first axis. A single number has none. */
  readonly picture: Picture | undefined;
}

export interface StepView {
  readonly index: number;
  readonly options: Step['options'];
  readonly extent: Extent;
  readonly mean: number;
  readonly notNumbers: number;
  readonly infinities: number;
  readonly channels: number;
  readonly channelsLast: boolean;
  readonly channel: number;
  /** Missing for an empty result. */
  readonly picture: Picture | undefined;
  /** The channels round the chosen one, by their numbers. */
  readonly thumbnails: readonly (readonly [number, Picture])[];
  readonly weights: readonly Weight[];
  readonly difference: Picture | undefined;
  readonly field: SamplingField | undefined;
  /** Whether an operator's page can explain its cells. */
  readonly hasPage: boolean;
}

/** Averaged rather than picked from, so that a single NaN still shows. */
function reduced(plane: Values & { data: Float32Array }, longest: number): Values {
  if (plane.shape.length < 2 || Math.max(...plane.shape) <= longest) return plane;
  const [rows, columns] = [rowsOf(plane), columnsOf(plane)];
  const { data, shape } = adaptiveAvgPool2d({ data: plane.data, shape: [1, rows, columns] }, [
    Math.min(rows, longest),
    Math.min(columns, longest),
  ]);
  return { data, shape: shape.slice(1) };
}

function weightOf(tensor: Tensor): Weight {
  const data = floatsOf(tensor).slice();
  const [rows = 1, ...rest] = tensor.shape.filter((size) => size > 1);
  const shape = rest.length > 0 ? [rows, countOf(rest)] : [1, rows];
  const picture = data.length > 1 ? paint(reduced({ shape, data }, WEIGHT_SIDE), 'viridis') : undefined;
  return { shape: tensor.shape, extent: finiteExtent(data), picture };
}

function thumbnailsOf(planes: Planes, channel: number): StepView['thumbnails'] {
  const first = channel - (channel % CHANNELS_SHOWN);
  return range(planes.count > 1 ? Math.min(CHANNELS_SHOWN, planes.count - first) : 0).map((at) => [
    first + at,
    paint(reduced(planeOf(planes, first + at), THUMBNAIL_SIDE), 'viridis'),
  ]);
}

export interface StepRequest {
  readonly id: number;
  readonly index: number;
  readonly channel: number;
  /** The address of the recording that the run was last compared with. */
  readonly recording: string | undefined;
}

export function viewStep({ id, index, channel: wanted, recording }: StepRequest): StepView {
  const step = stepOf(id, index);
  const planes = planesIn(step.output, hasChannelsLast(step));
  const { count, data, channelsLast } = planes;
  const channel = clamp(wanted, 0, Math.max(count - 1, 0));
  const mean = meanOf(data);
  const gaps = recording !== undefined && count > 0 ? differenceOf(step) : undefined;
  return {
    index,
    options: step.options,
    extent: finiteExtent(data),
    mean,
    notNumbers: Number.isNaN(mean) ? data.filter(Number.isNaN).length : 0,
    infinities: Number.isFinite(mean) ? 0 : data.filter((value) => Math.abs(value) === Infinity).length,
    channels: count,
    channelsLast,
    channel,
    picture: count > 0 ? paint(planeOf(planes, channel), 'viridis') : undefined,
    thumbnails: thumbnailsOf(planes, channel),
    weights: step.inputs.filter((_, at) => step.inputNames[at] === '').map(weightOf),
    difference: gaps && paint(planeOf(planesIn(gaps, channelsLast), channel), 'magma'),
    field: count > 0 ? fieldOf(step, channel) : undefined,
    hasPage: pageOf(step) !== undefined,
  };
}

export const saveStep = ({ id, index }: { id: number; index: number }): Blob => npyBlob(stepOf(id, index).output);
