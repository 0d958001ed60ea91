import { tensor, type Tensor } from 'kernlet';
import { formatNumber } from './format';
import type { Column, Table } from './table';

/** What each column is for. `undefined` leaves it out. */
export type Roles = readonly (string | undefined)[];

export const knownOf = ({ values }: Column): Float64Array => values.filter((value) => !Number.isNaN(value));

/** Whether it is filled with numbers, and nothing but. */
export const isSound = (column: Column): boolean => !column.odd && 2 * knownOf(column).length >= column.values.length;

/** Whether it only numbers the rows. */
export function isSerial(column: Column, fewest = 6): boolean {
  const known = knownOf(column);
  return known.length >= fewest && known.every((value, row) => value === (known[0] ?? 0) + row);
}

/** Its first value that is not a whole number from 0 up, as a message. */
export function notCounts(column: Column): string | undefined {
  const odd = knownOf(column).find((value) => !Number.isInteger(value) || value < 0);
  return odd === undefined ? undefined : `“${column.name}” holds ${formatNumber(odd)}, which is not a count`;
}

/** Gives `role` to every column of numbers, except pandas' row numbers. In a single row, a blank keeps its place. */
export const allAs = ({ columns, used, header }: Table, role: string): Roles =>
  columns.map((column, at) => {
    const index = at === 0 && header > 0 && column.name === 'column 1' && isSerial(column, 2);
    const sound = used.length === 1 ? !column.odd : isSound(column);
    return sound && !index ? role : undefined;
  });

/** Whole numbers stay whole, so that bytes are still codes. */
export const numbersOf = (data: Float64Array, shape: readonly number[]): Tensor =>
  tensor(data.every((value) => Object.is(value, value | 0)) ? Int32Array.from(data) : data, shape);

/** A row for each of `columns`. */
export function stack(columns: readonly Float64Array[], length: number): Tensor<'float64'> {
  const data = new Float64Array(columns.length * length);
  columns.forEach((column, index) => data.set(column, index * length));
  return tensor(data, [columns.length, length]);
}

/** Columns side by side: [rows, columns], or a list if there is one row. */
export function joinColumns(columns: readonly Column[]): Tensor {
  const [rows, width] = [columns[0]?.values.length ?? 0, columns.length];
  const data = new Float64Array(rows * width).map(
    (_, at) => columns[at % width]?.values[Math.floor(at / width)] ?? NaN,
  );
  return numbersOf(data, rows === 1 ? [width] : [rows, width]);
}
