import { fitTo, generate, MAX_SIDE, type Cells } from '../../data/cells';
import {
  CELL_FIELD,
  cellsField,
  RANK_FIELD,
  schemaField,
  schemaFields,
  sourceField,
  type Field,
} from '../../state/fields';

export const MAX_CHANNELS = 4;
export const MAX_KERNEL = 9;

export const fitInput = (cells: Cells): Cells => fitTo(cells, [MAX_CHANNELS, MAX_SIDE, MAX_SIDE]);
export const fitWeight = (cells: Cells): Cells => fitTo(cells, [MAX_CHANNELS, MAX_CHANNELS, MAX_KERNEL, MAX_KERNEL]);
export const ones = (...shape: number[]): Cells => generate(shape, () => 1);

/** An input size for the formula alone, which may be far larger than a grid of numbers. */
export const TRIED_SIZE: Field = {
  name: 'triedSize',
  type: 'pair',
  default: null,
  nullable: true,
  bounds: [1, 16384],
  shared: true,
  views: ['numbers'],
};

export function convFields(): Field[] {
  const views = ['numbers', 'gradient'];
  const channels: Partial<Field> = { group: 'Weight', default: 1, bounds: [1, MAX_CHANNELS], views };
  const counting = generate([1, 3, 3], (index) => index + 1);
  const options = schemaFields('ConvTranspose2dFuncOptions', 'convTranspose2d', {
    groups: { views },
    bias: { views, fit: (cells) => fitTo(cells, [MAX_SIDE]) },
  });
  return [
    ...options.filter(({ name }) => name !== 'bias'),
    ...options.filter(({ name }) => name === 'bias'),
    schemaField('ConvTranspose2dOptions', 'kernelSize', { group: 'Weight', default: [3, 3], bounds: [1, MAX_KERNEL] }),
    schemaField('ConvTranspose2dOptions', 'inChannels', channels),
    schemaField('ConvTranspose2dOptions', 'outChannels', {
      ...channels,
      name: 'groupOutputs',
      label: 'outChannels / groups',
      help: 'Output channels of each group: the second size of the weight.',
    }),
    { ...cellsField('input', counting, fitInput), sizedByOptions: true },
    { ...cellsField('weight', ones(1, 1, 1, 1), fitWeight), shared: false, sizedByOptions: true },
    RANK_FIELD,
    CELL_FIELD,
    TRIED_SIZE,
    sourceField('photo', 'chelsea'),
  ];
}
