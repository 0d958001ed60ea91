import { columnsOf, planesOf, rowsOf, type Values } from './cells';

export interface Difference extends Values {
  readonly data: Float32Array;
  readonly largest: number;
  /** Whether the shapes differ, so that only their common top-left corner was compared. */
  readonly cropped: boolean;
}

/** |a − b|. Equal infinities, and NaN beside NaN, do not differ. */
export function difference(a: Values, b: Values): Difference {
  const common = (size: (values: Values) => number): number => Math.min(size(a), size(b));
  const [planes, rows, columns] = [common(planesOf), common(rowsOf), common(columnsOf)];
  const data = new Float32Array(planes * rows * columns);
  const [first, second] = [a.data, b.data];
  let largest = 0;
  for (let line = 0; line < planes * rows; line++) {
    const start = (values: Values): number =>
      (Math.floor(line / rows) * rowsOf(values) + (line % rows)) * columnsOf(values);
    const [startA, startB] = [start(a), start(b)];
    for (let column = 0; column < columns; column++) {
      const x = first[startA + column] ?? NaN;
      const y = second[startB + column] ?? NaN;
      const gap = Math.abs(x - y);
      const distance = Number.isNaN(gap) && Object.is(x, y) ? 0 : gap;
      data[line * columns + column] = distance;
      largest = Math.max(largest, distance);
    }
  }
  const cropped = data.length < Math.max(a.data.length, b.data.length);
  return { shape: cropped ? [planes, rows, columns] : a.shape, data, largest, cropped };
}
