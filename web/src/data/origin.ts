import { formatNumber } from './format';

export type Pixel = readonly [row: number, column: number];
/** The first and the last of a run of rows or columns. */
export type Run = readonly [number, number];

/** Where in the input photo one output pixel came from. */
export interface Origin {
  /** The input pixel that counts most. There is none if the input was not read. */
  readonly pixel: Pixel | undefined;
  /** The rows and columns that were read, if they are worth an outline. */
  readonly block?: readonly [Run, Run];
  /** Completes "Output row 3, column 5 …". */
  readonly text: string;
}

export const pixelOf = (index: number, width: number): Pixel => [Math.floor(index / width), index % width];

const toHundredths = (position: number): string => formatNumber(Number(position.toFixed(2)));

export const formatPixel = ([row, column]: Pixel): string => `row ${toHundredths(row)}, column ${toHundredths(column)}`;

const formatRun = (name: string, [first, last]: Run): string =>
  first === last ? `${name} ${first}` : `${name}s ${first} to ${last}`;

export const formatBlock = ([rows, columns]: readonly [Run, Run]): string =>
  `${formatRun('row', rows)}, ${formatRun('column', columns)}`;
