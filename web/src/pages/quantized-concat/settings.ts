import { tensor, type Tensor } from 'kernlet';
import { fitToPlane, matrix, type Cells, type Values } from '../../data/cells';
import { formatNumber } from '../../data/format';
import { cellsField, RANK_FIELD, schemaFields, sourceField, type Field } from '../../state/fields';

export type RangeSettings = Readonly<{
  firstMin: number;
  firstMax: number;
  secondMin: number;
  secondMax: number;
  dtype: 'uint8' | 'int32';
}>;

export type ConcatSettings = RangeSettings &
  Readonly<{ concatDim: number; first: Cells; second: Cells; rank: number | null; photo: string }>;

export const INPUTS = ['first', 'second'] as const;
export const LEVELS = 256;
export const RAMP = matrix([0, 40, 80, 120], [160, 200, 230, 255]);

export function rangesOf({ firstMin, firstMax, secondMin, secondMax }: RangeSettings) {
  return { mins: [firstMin, secondMin], maxes: [firstMax, secondMax] } as const;
}

const INT32_STEP = (2 ** 32 - 1) / (LEVELS - 1);

/** Levels from 0 to 255 as codes. int32 spreads them evenly over all its own. */
export function codesOf({ data, shape }: Values, dtype: RangeSettings['dtype']): Tensor<'uint8' | 'int32'> {
  if (dtype === 'uint8') return tensor(Uint8Array.from(data), shape);
  return tensor(
    Int32Array.from(data, (level) => level * INT32_STEP - 2 ** 31),
    shape,
  );
}

/** Where a code lies among all those of its type, from 0 to 255. */
export const levelOf = (code: number, dtype: RangeSettings['dtype']): number =>
  dtype === 'uint8' ? code : (code + 2 ** 31) / INT32_STEP;

export function fitCodes(cells: Cells): Cells {
  const odd = cells.data.find((code) => !Number.isInteger(code) || code < 0 || code >= LEVELS);
  if (odd !== undefined) throw new Error(`Codes are whole numbers from 0 to 255, and ${formatNumber(odd)} is not.`);
  return fitToPlane(cells);
}

export function concatFields(): Field[] {
  const group = 'quantizedConcat';
  const bound = (name: string, initial: number, help: string): Field => ({
    name,
    type: 'number',
    default: initial,
    group,
    help,
  });
  return [
    bound('firstMin', 0, 'What the first input’s lowest code means.'),
    bound('firstMax', 1, 'What the first input’s highest code means.'),
    bound('secondMin', 0, 'What the second input’s lowest code means.'),
    bound('secondMax', 100, 'What the second input’s highest code means.'),
    {
      name: 'concatDim',
      type: 'integer',
      default: 1,
      bounds: [-64, 64],
      group,
      views: ['numbers'],
      help: 'The dimension to join along.',
    },
    ...schemaFields('QuantizeOptions', group),
    cellsField('first', RAMP, fitCodes),
    cellsField('second', RAMP, fitCodes),
    RANK_FIELD,
    sourceField('photo', 'coffee'),
  ];
}
