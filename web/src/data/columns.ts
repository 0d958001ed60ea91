import { tensor, type Tensor } from 'kernlet';
import { formatNumber } from './format';
import type { Column, Table } from './table';

/** What each column is for. `undefined` leaves it out. */
export type Roles = readonly (string | undefined)[];

export const knownOf = ({ values }: Column): Float64Array => values.filter((value) => !Number.isNaN(value));

/** Whether it is filled with numbers, and nothing but. */
export const isSound = (column: Column): boolean => !column.odd && 2 * knownOf(column).length >= column.values.length;

/** Whether it only numbers the rows. */
export function isSerial(column: Column): boolean {
  const known = knownOf(column);
  return known.length >= 6 && known.every((value, row) => value === (known[0] ?? 0) + row);
}

const DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;

/** Whether its numbers only name the rows: an index in any order, or dates such as 20240131. It is never proposed. */
export function isLabel(column: Column): boolean {
  const known = knownOf(column);
  return column.index === true || (known.length > 1 && known.every((value) => DATE.test(String(value))));
}

/** Its first value that is not a whole number from 0 up, as a message. */
export function notCounts(column: Column): string | undefined {
  const odd = knownOf(column).find((value) => !Number.isInteger(value) || value < 0);
  return odd === undefined ? undefined : `“${column.name}” holds ${formatNumber(odd)}, which is not a count`;
}

/** Gives `role` to every column of numbers, except labels. In a single row, a blank keeps its place. */
export const allAs = ({ columns, used }: Table, role: string): Roles =>
  columns.map((column) => {
    const sound = used.length === 1 ? !column.odd : isSound(column);
    return sound && !isLabel(column) ? role : undefined;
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
