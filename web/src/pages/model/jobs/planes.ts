import type { Step, Tensor } from 'kernlet';
import { columnsOf, countOf, rowsOf } from '../../../data/cells';

/** A tensor as a stack of planes to draw. */
export interface Planes {
  readonly count: number;
  /** That of one plane. It has one size if the tensor is a list of numbers. */
  readonly shape: readonly number[];
  readonly data: Float32Array;
  /** Whether the tensor's last axis was taken for its channels. */
  readonly channelsLast: boolean;
}

export const floatsOf = (tensor: Tensor): Float32Array =>
  tensor.data instanceof Float32Array ? tensor.data : tensor.to('float32').data;

/** A grid, a flow or a picture: few channels after two long sides. */
const seemsChannelsLast = ({ shape }: Tensor): boolean =>
  shape.length === 4 && columnsOf({ shape }) <= 4 && Math.min(...shape.slice(1, 3)) > 4;

/** A narrow result of a layer is no picture with its channels last. */
export const hasChannelsLast = ({ op, output }: Step): boolean =>
  !/conv|pool|gridSample/i.test(op) && seemsChannelsLast(output);

export function planesIn(tensor: Tensor, channelsLast = seemsChannelsLast(tensor)): Planes {
  const ordered = channelsLast ? tensor.permute([0, 3, 1, 2]) : tensor;
  const data = floatsOf(ordered);
  const isList = ordered.shape.filter((size) => size > 1).length <= 1;
  const shape = isList ? [data.length] : [rowsOf(ordered), columnsOf(ordered)];
  return { count: data.length && data.length / countOf(shape), shape, data, channelsLast };
}

/** A copy, because the page is handed a picture's memory. */
export function planeOf({ shape, data }: Planes, index: number) {
  const area = countOf(shape);
  return { shape, data: data.slice(index * area, (index + 1) * area) };
}
