import type { Step } from 'kernlet';
import { channelsOf, columnsOf, range, rowsOf } from '../../../data/cells';
import { paint, type Picture } from '../../../data/picture';
import type { Spot } from '../../../data/spots';
import { floatsOf } from './planes';

const MOST_LINES = 13;
const MOST_POINTS = 65;

export interface SamplingField {
  readonly input: Picture;
  /** Where some rows and columns of the output read from. */
  readonly lines: readonly (readonly Spot[])[];
  /** The same for every cell of the output: its x and y. */
  readonly spots: Float32Array;
}

/** Up to `most` of the indices below `count`, evenly spread, with both ends. */
function spread(count: number, most: number): number[] {
  const taken = Math.min(count, most);
  return range(taken).map((at) => Math.round((at * (count - 1)) / Math.max(taken - 1, 1)));
}

/** A sampling step's grid, over the input that one plane of its output was read from. */
export function fieldOf(
  { op, options, inputs: [input, grid], output }: Step,
  plane: number,
): SamplingField | undefined {
  if (op !== 'gridSample' || input?.shape.length !== 4 || !grid) return undefined;
  const [height, width, channels] = [rowsOf(input), columnsOf(input), channelsOf(input)];
  const [rows, columns] = [rowsOf(output), columnsOf(output)];
  const sample = Math.floor(plane / channels);
  const spots = floatsOf(grid.select(0, sample)).map((coordinate, at) => {
    const size = at % 2 === 0 ? width : height;
    return 0.5 + (coordinate / 2) * (options.alignCorners ? (size - 1) / size : 1);
  });
  const spotAt = (row: number, column: number): Spot => {
    const at = 2 * (row * columns + column);
    return [spots[at] ?? NaN, spots[at + 1] ?? NaN];
  };
  const lines = [
    ...spread(rows, MOST_LINES).map((row) => spread(columns, MOST_POINTS).map((column) => spotAt(row, column))),
    ...spread(columns, MOST_LINES).map((column) => spread(rows, MOST_POINTS).map((row) => spotAt(row, column))),
  ].map((line) => line.filter((spot) => spot.every(Number.isFinite)));
  const shown = channels === 3 ? input.select(0, sample) : input.select(0, sample).select(0, plane % channels);
  return { input: paint({ shape: shown.shape, data: floatsOf(shown).slice() }, 'grey'), lines, spots };
}
