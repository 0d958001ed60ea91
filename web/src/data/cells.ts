import { tensor, type Tensor } from 'kernlet';

/** A few numbers that can be edited by hand and kept in a link. */
export interface Cells {
  readonly shape: readonly number[];
  readonly data: readonly number[];
}

/** What the drawing code needs of a tensor, or of `Cells`. */
export interface Values {
  readonly shape: readonly number[];
  readonly data: ArrayLike<number>;
}

/** The longest side of an editable grid. */
export const MAX_SIDE = 16;

/** The longest side of a result that a grid shows. */
export const MAX_GRID_SIDE = 40;

export const countOf = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);
export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
export const rowsOf = ({ shape }: Pick<Values, 'shape'>): number => shape.at(-2) ?? 1;
export const columnsOf = ({ shape }: Pick<Values, 'shape'>): number => shape.at(-1) ?? 1;
export const planesOf = ({ shape }: Pick<Values, 'shape'>): number => countOf(shape.slice(0, -2));
export const channelsOf = ({ shape }: Pick<Values, 'shape'>): number => shape.at(-3) ?? 1;
export const valueAt = ({ data }: Values, index: number): number => data[index] ?? NaN;

export function matrix(...rows: readonly number[][]): Cells {
  return { shape: [rows.length, rows[0]?.length ?? 0], data: rows.flat() };
}

export function generate(shape: readonly number[], value: (index: number) => number): Cells {
  return { shape, data: range(countOf(shape)).map(value) };
}

export function toTensor(cells: Values, shape: readonly number[] = cells.shape): Tensor<'float32'> {
  return tensor(Float32Array.from(cells.data), [...shape]);
}

export function toCells(source: Pick<Tensor, 'data' | 'shape'>): Cells {
  return { shape: [...source.shape], data: Array.from<number | bigint, number>(source.data, Number) };
}

export function coordinatesOf(index: number, shape: readonly number[]): number[] {
  return shape.map((size, axis) => Math.floor(index / countOf(shape.slice(axis + 1))) % size);
}

/** Crops or extends `cells`, matching axes from the last. Every number that stays keeps its place. */
export function resize(cells: Cells, shape: readonly number[], filler: number): Cells {
  return generate(shape, (index) => {
    let source = 0;
    for (const [axis, position] of coordinatesOf(index, shape).entries()) {
      const size = cells.shape.at(axis - shape.length) ?? 1;
      if (position >= size) return filler;
      source = source * size + position;
    }
    return valueAt(cells, source);
  });
}

/** `over` laid on the top-left corner of `under`, in a shape that holds both. */
export function overlay(over: Cells, under: Cells, filler: number): Cells {
  const rank = Math.max(over.shape.length, under.shape.length);
  const shape = range(rank).map((axis) => Math.max(over.shape.at(axis - rank) ?? 1, under.shape.at(axis - rank) ?? 1));
  const covered = resize(
    generate(over.shape, () => 1),
    shape,
    0,
  );
  const [top, bottom] = [resize(over, shape, filler), resize(under, shape, filler)];
  return generate(shape, (index) => valueAt(valueAt(covered, index) ? top : bottom, index));
}

/** Adds leading sizes of 1, or drops those that there are, to come as near to `rank` as it can. */
export function withRank(shape: readonly number[], rank: number): readonly number[] {
  if (shape.length < rank) return withRank([1, ...shape], rank);
  return shape.length > rank && shape[0] === 1 ? withRank(shape.slice(1), rank) : shape;
}

export function replace(cells: Cells, index: number, value: number): Cells {
  return { shape: cells.shape, data: cells.data.with(index, value) };
}

/** Adds or drops leading sizes of 1 to reach the rank of `limits`. Throws unless each size is within its limit. */
export function fitTo(cells: Cells, limits: readonly number[]): Cells {
  const shape = limits.map((_, axis) => cells.shape.at(axis - limits.length) ?? 1);
  const given = `[${cells.shape.join(', ')}]`;
  if (cells.data.length === 0) throw new Error(`The shape ${given} holds no numbers.`);
  if (countOf(shape) !== cells.data.length) {
    throw new Error(`The shape ${given} has too many dimensions: this grid takes ${limits.length}.`);
  }
  if (shape.some((size, axis) => size > (limits[axis] ?? 0))) {
    throw new Error(`The shape ${given} is too large: this grid holds up to [${limits.join(', ')}].`);
  }
  return { shape, data: cells.data };
}

export const fitToPlane = (cells: Cells): Cells => fitTo(cells, [MAX_SIDE, MAX_SIDE]);
