import { fitToPlane, generate, MAX_GRID_SIDE, type Cells } from '../../data/cells';
import {
  CELL_FIELD,
  cellsField,
  RANK_FIELD,
  schemaField,
  sourceField,
  type Field,
  type OptionalPair,
} from '../../state/fields';

export type PoolSettings = Readonly<{
  outputSize: OptionalPair;
  photoSize: OptionalPair;
  input: Cells;
  rank: number | null;
  cell: number | null;
  photo: string;
}>;

/** Digits in no visible order. */
export const digits = (rows: number, columns: number): Cells =>
  generate([rows, columns], (index) => ((index * index + 7 * index + 3) % 23) % 10);

export const takeInput = (cells: Cells) => ({ input: fitToPlane(cells), rank: cells.shape.length });

/** The tabs start at sizes that suit their inputs. One that the visitor gives holds on both, if a grid can show it. */
export const onBothTabs = (size: OptionalPair): Partial<PoolSettings> => ({
  photoSize: size,
  ...(size.every((side) => (side ?? 1) >= 1 && (side ?? 1) <= MAX_GRID_SIDE) && { outputSize: size }),
});

export function poolFields(): Field[] {
  const outputSize = (change: Partial<Field>): Field =>
    schemaField('AdaptiveMaxPool2dFuncOptions', 'outputSize', { group: 'adaptiveMaxPool2d', ...change });
  return [
    outputSize({ default: [3, 3], views: ['numbers', 'gradient'] }),
    outputSize({ name: 'photoSize', label: 'outputSize', default: [45, 80], bounds: [-64, 4096], views: ['photo'] }),
    cellsField('input', digits(5, 5), fitToPlane),
    RANK_FIELD,
    CELL_FIELD,
    sourceField('photo', 'coffee'),
  ];
}
