// An operator's page holds a few numbers. These cut out, from a real step, those that make one cell.
import type { Step, Tensor } from 'kernlet';
import { traceAdaptiveMaxPool2d, traceConvTranspose2d, traceGridSample } from 'kernlet/trace';
import type { Excerpt } from '../../../app/excerpt';
import { channelsOf, clamp, columnsOf, coordinatesOf, countOf, range, rowsOf, valueAt } from '../../../data/cells';
import { MAX_GRID_SIDE, MAX_SIDE, type Cells } from '../../../data/cells';
import { formatNumber, formatShape, shortestFloat32 } from '../../../data/format';
import type { Pair } from '../../../state/fields';
import { MAX_CHANNELS, MAX_KERNEL } from '../../conv-transpose/fields';
import type { ConvOptions } from '../../conv-transpose/settings';
import type { WarpSettings } from '../../grid-sample/settings';
import { floatsOf } from './planes';
import { stepOf } from './session';

/** Sample, channel, row and column. */
type Cell = readonly [number, number, number, number];
/** The first index, and how many. */
type Span = readonly [number, number];
type Axis = 0 | 1;
type Cut = (step: Step, input: Tensor, cell: Cell) => Excerpt;

const bothAxes = <T>(make: (axis: Axis) => T): [T, T] => [make(0), make(1)];
const sideOf = (tensor: Tensor, axis: Axis): number => (axis === 0 ? rowsOf(tensor) : columnsOf(tensor));
const cellsOf = (tensor: Tensor): Cells => ({
  shape: tensor.shape,
  data: Array.from(floatsOf(tensor), shortestFloat32),
});
const crop = (tensor: Tensor, rows: Span, columns: Span): Tensor => tensor.narrow(-2, ...rows).narrow(-1, ...columns);
const planeAt = (tensor: Tensor, [sample, channel]: Cell): Tensor => tensor.select(0, sample).select(0, channel);

/** `length` of the indices below `size`, with `middle` as near their middle as can be. */
function spanRound(middle: number, length: number, size: number): Span {
  const count = Math.min(length, size);
  return [clamp(Math.floor(middle || 0) - ((count - 1) >> 1), 0, size - count), count];
}

function describe(rows: Span, columns: Span): string {
  const ends = ([first, count]: Span): string => `${first} to ${first + count - 1}`;
  return `The input is rows ${ends(rows)} and columns ${ends(columns)} of the step’s.`;
}

/** Bicubic's four taps, and a pixel on either side. */
const SAMPLED_SIDE = 6;

const cutSampling: Cut = ({ inputs: [, grid = null], options: given }, input, cell) => {
  const { mode, paddingMode, alignCorners } = given as WarpSettings;
  const options = { mode, paddingMode, alignCorners };
  const plane = planeAt(input, cell);
  const point = (grid as Tensor).select(0, cell[0]).select(0, cell[2]).select(0, cell[3]).reshape([1, 1, 1, 2]);
  const { axes, taps } = traceGridSample(plane.reshape([1, 1, ...plane.shape]), point, 0, options);
  const [y, x] = bothAxes((axis) => {
    const size = sideOf(plane, axis);
    let pixel = axes[1 - axis]?.pixel ?? NaN;
    if (size <= SAMPLED_SIDE) return { span: [0, size] as const, coordinate: axes[1 - axis]?.coordinate ?? NaN };
    // The crop has one of the input's edges at most, so a point that is mirrored from afar is mirrored here.
    const [edge, across] = alignCorners ? [0, size - 1] : [-0.5, size];
    if (paddingMode === 'reflection' && (pixel < -2 || pixel > size + 1)) {
      pixel = edge + across - Math.abs((Math.abs(pixel - edge) % (2 * across)) - across);
    }
    // A tie goes to the even pixel, which is another one in the crop.
    const picked = taps[0]?.position[1 - axis] ?? NaN;
    if (mode === 'nearest' && Math.abs(Math.abs(picked - pixel) - 0.5) < 1e-4) pixel += (picked - pixel) / 1000;
    const span = spanRound(pixel, SAMPLED_SIDE, size);
    const share = (pixel - span[0] - edge) / (SAMPLED_SIDE - Number(alignCorners));
    return { span, coordinate: shortestFloat32(2 * share - 1) };
  });
  const points = { shape: [1, 1, 2], data: [x.coordinate, y.coordinate] };
  return {
    page: 'grid-sample',
    settings: { ...options, input: cellsOf(crop(plane, y.span, x.span)), points },
    note: `${describe(y.span, x.span)} The grid point is restated for that crop.`,
  };
};

const cutTransposed: Cut = ({ inputs: [, weights = null, biases], options: given, output }, input, cell) => {
  const weight = weights as Tensor;
  const { stride, padding, outputPadding, dilation, groups = 1 } = given as ConvOptions;
  const geometry = { stride, padding, outputPadding, dilation };
  const [rows, columns] = bothAxes((axis) => {
    const [step, at, reach] = [stride[axis], cell[axis === 0 ? 2 : 3], dilation[axis] * (sideOf(weight, axis) - 1)];
    const [shifted, extra] = [at + padding[axis], reach + outputPadding[axis]];
    // The cells whose stamps reach this one, and enough others that the padding does not crop it.
    const first = Math.max(0, Math.min(Math.ceil((shifted - reach) / step), Math.floor(at / step)));
    const needed = Math.max(Math.floor(shifted / step), Math.ceil((shifted + padding[axis] - extra) / step));
    const count =
      Math.min(Math.max(needed, first + 1) + 1, sideOf(input, axis)) - Math.min(first, sideOf(input, axis) - 1);
    const uncropped = (count - 1) * step + extra + 1;
    if (sideOf(weight, axis) > MAX_KERNEL || count > MAX_SIDE || uncropped > MAX_GRID_SIDE) {
      throw new Error(
        `A kernel of ${formatShape(weight.shape.slice(2))} at this stride is too large to show as numbers.`,
      );
    }
    const start = Math.min(first, sideOf(input, axis) - 1);
    return { span: [start, count] as const, at: at - start * step, side: uncropped - 2 * padding[axis] };
  });
  const index = rows.at * columns.side + columns.at;

  const [groupInputs, groupOutputs] = [channelsOf(input) / groups, channelsOf(output) / groups];
  const window = crop(input.select(0, cell[0]), rows.span, columns.span);
  const parts = range(groupInputs).map((offset) => {
    const channel = Math.floor(cell[1] / groupOutputs) * groupInputs + offset;
    const [plane, kernel] = [
      window.narrow(0, channel, 1),
      weight.narrow(0, channel, 1).narrow(1, cell[1] % groupOutputs, 1),
    ];
    const { value } = traceConvTranspose2d(plane.unsqueeze(0), kernel, index, geometry);
    return { channel, value, plane: cellsOf(plane), kernel: cellsOf(kernel) };
  });
  const strongest = parts.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, MAX_CHANNELS);
  const [kept, rest] = [
    parts.filter((part) => strongest.includes(part)),
    parts.filter((part) => !strongest.includes(part)),
  ];
  const others = rest.reduce((sum, { value }) => sum + value, 0);
  const bias = shortestFloat32(others + (biases ? valueAt(cellsOf(biases), cell[1]) : 0));
  const joined = (key: 'plane' | 'kernel'): Cells => ({
    shape: [kept.length, ...(kept[0]?.[key].shape.slice(1) ?? [])],
    data: kept.flatMap((part) => part[key].data),
  });
  const folded = ` Channels ${kept.map(({ channel }) => channel).join(', ')} add the most. The other ${rest.length} add ${formatNumber(others)}, which is in the bias, so only the marked cell is the model’s.`;
  return {
    page: 'conv-transpose',
    settings: {
      ...geometry,
      kernelSize: weight.shape.slice(2),
      inChannels: kept.length,
      input: joined('plane'),
      weight: joined('kernel'),
      bias: biases || rest.length > 0 ? { shape: [1], data: [bias] } : null,
      cell: index,
    },
    note:
      describe(rows.span, columns.span) +
      (rest.length > 0 ? folded : ' Cells at the crop’s border lack their neighbours’ stamps.'),
  };
};

const WINDOWS_SHOWN = 3;

const cutPooling: Cut = ({ output }, input, cell) => {
  const plane = planeAt(input, cell);
  const outputSize = bothAxes((axis) => sideOf(output, axis));
  const { source } = traceAdaptiveMaxPool2d(plane.unsqueeze(0), cell[2] * outputSize[1] + cell[3], outputSize);
  const winner = coordinatesOf(source, plane.shape);
  const [rows, columns] = bothAxes((axis) => {
    const [size, at] = [sideOf(plane, axis), cell[axis === 0 ? 2 : 3]];
    const window = size / outputSize[axis];
    if (size <= MAX_SIDE) return { span: [0, size] as const, windows: outputSize[axis], at, cut: false };
    if (window > MAX_SIDE) {
      const [first, count] = spanRound((winner[axis] ?? 0) - at * window, MAX_SIDE / 2, window);
      return { span: [at * window + first, count] as const, windows: 1, at: 0, cut: true };
    }
    const [first, windows] = spanRound(at, Math.min(WINDOWS_SHOWN, Math.floor(MAX_SIDE / window)), outputSize[axis]);
    return { span: [first * window, windows * window] as const, windows, at: at - first, cut: false };
  });
  const cut =
    rows.cut || columns.cut
      ? ' The window is larger than a grid of numbers, so this is the part round its winner.'
      : '';
  return {
    page: 'adaptive-max-pool',
    settings: {
      input: cellsOf(crop(plane, rows.span, columns.span)),
      outputSize: [rows.windows, columns.windows],
      cell: rows.at * columns.windows + columns.at,
    },
    note: describe(rows.span, columns.span) + cut,
  };
};

/** ONNX has no adaptive pool but the global one, so exporters write it as a max pool whose windows tile the input. */
function poolsEvenly({ op, options, output }: Step, input: Tensor): boolean {
  const windows = bothAxes((axis) => sideOf(input, axis) / sideOf(output, axis));
  if (op.startsWith('adaptiveMaxPool2d')) return windows.every(Number.isInteger);
  if (!op.startsWith('maxPool2d')) return false;
  const { kernelSize, stride, padding, dilation } = options as Record<string, Pair | undefined>;
  const tiles = (axis: Axis): boolean =>
    kernelSize?.[axis] === windows[axis] && (stride?.[axis] === windows[axis] || sideOf(output, axis) === 1);
  return tiles(0) && tiles(1) && padding?.join() === '0,0' && dilation?.join() === '1,1';
}

export function pageOf(step: Step): Cut | undefined {
  const [input] = step.inputs;
  if (input?.shape.length !== 4 || countOf(step.output.shape) === 0) return undefined;
  if (step.op === 'gridSample') return cutSampling;
  if (step.op === 'convTranspose2d') return cutTransposed;
  return poolsEvenly(step, input) ? cutPooling : undefined;
}

/** `element` is a flat index into the step's result. */
export function cutExcerpt({ id, index, element }: { id: number; index: number; element: number }): Excerpt {
  const step = stepOf(id, index);
  const [cut, [input]] = [pageOf(step), step.inputs];
  if (!cut || !input) throw new Error(`${step.op} has no page.`);
  const [sample = 0, channel = 0, row = 0, column = 0] = coordinatesOf(element, step.output.shape);
  const cell = [sample, channel, row, column] as const;
  const { note, ...excerpt } = cut(step, input, cell);
  const value = formatNumber(floatsOf(step.output)[element] ?? NaN);
  return { ...excerpt, note: `In the model, ${formatShape(cell)} of ${step.name} is ${value}. ${note}` };
}
