import { columnsOf, fitTo, fitToPlane, matrix, MAX_SIDE, rowsOf, type Cells } from '../../data/cells';
import { formatShape } from '../../data/format';
import { cellsField, RANK_FIELD, schemaField, schemaFields, slider, sourceField, type Field } from '../../state/fields';
import type { GridSampleSettings } from './settings';

export const MAX_STROKES = 40;

function fitLastSize(cells: Cells, limits: readonly number[], expected: string): Cells {
  if (cells.shape.at(-1) !== limits.at(-1)) throw new Error(`Expected ${expected}, got ${formatShape(cells.shape)}.`);
  return fitTo(cells, limits);
}

export const fitPoints = (cells: Cells): Cells => fitLastSize(cells, [MAX_SIDE, MAX_SIDE, 2], 'a grid of [H, W, 2]');

/** Those of the sheet in the sample picture. */
export const PAGE_CORNERS = matrix([0.17, 0.2], [0.8, 0.11], [0.9, 0.76], [0.2, 0.88]);

function fitCorners(cells: Cells): Cells {
  if (cells.shape.join() === '4,2' && cells.data.every((share) => share >= 0 && share <= 1)) return cells;
  throw new Error('Expected four corners, each an x and a y from 0 to 1.');
}

/** New numbers for the input. An output of the input's size follows it. One of another size was chosen so. */
export function withInput(cells: Cells, current: GridSampleSettings): Partial<GridSampleSettings> {
  const input = fitToPlane(cells);
  const follows = current.size.join() === current.input.shape.join();
  return follows ? { input, size: [rowsOf(input), columnsOf(input)] } : { input };
}

export const takeInput: typeof withInput = (cells, current) => ({
  ...withInput(cells, current),
  rank: cells.shape.length,
});

export const GRID_GROUP = 'affineGrid';

export function gridSampleFields(): Field[] {
  const views = ['numbers', 'photo', 'gradient'];
  const affine = { group: GRID_GROUP, views };
  const lens = { group: 'Further warps', views: ['photo'] };
  return [
    ...schemaFields('GridSampleFuncOptions', 'gridSample', { alignCorners: { views } }),
    schemaField('AffineGridFuncOptions', 'alignCorners', {
      name: 'gridAlignCorners',
      label: 'grid alignCorners',
      ...affine,
    }),
    schemaField('AffineGridFuncOptions', 'size', {
      ...affine,
      type: 'pair',
      default: [4, 4],
      bounds: [1, MAX_SIDE],
      views: ['numbers', 'gradient'],
      help: 'Height and width of the sampled result.',
    }),
    slider('rotate', 0, [-180, 180], 1, { ...affine, help: 'Degrees by which theta turns the grid.' }),
    slider('zoom', 1, [0.1, 4], 0.01, { ...affine, help: 'Theta is divided by it: above 1 enlarges.' }),
    slider('shiftX', 0, [-2, 2], 0.01, { ...affine, help: 'Added to every x. The whole width is 2.' }),
    slider('shiftY', 0, [-2, 2], 0.01, { ...affine, help: 'Added to every y. The whole height is 2.' }),
    {
      name: 'keepAspect',
      type: 'boolean',
      default: false,
      ...affine,
      help: 'Corrects the rotation for a non-square input.',
    },
    slider('swirl', 0, [-6, 6], 0.05, { ...lens, help: 'Radians by which the middle is twisted.' }),
    slider('lens', 0, [-1, 1], 0.01, { ...lens, help: 'Barrel distortion above 0, pincushion below.' }),
    cellsField('input', matrix([3, 8, 1, 6], [5, 0, 9, 2], [7, 4, 2, 8], [1, 6, 5, 3]), fitToPlane),
    { ...cellsField('points', null, fitPoints), shared: false, views: ['numbers', 'gradient'] },
    RANK_FIELD,
    {
      ...cellsField('flow', null, (cells) => fitLastSize(cells, [MAX_STROKES, 4], 'strokes of four numbers')),
      views: ['photo'],
    },
    { ...cellsField('corners', PAGE_CORNERS, fitCorners), views: ['live'] },
    sourceField('photo', 'coffee'),
  ];
}
