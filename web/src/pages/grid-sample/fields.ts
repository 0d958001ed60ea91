import { columnsOf, fitTo, fitToPlane, matrix, MAX_SIDE, rowsOf, type Cells } from '../../data/cells';
import { formatShape } from '../../data/format';
import { cellsField, schemaField, schemaFields, slider, sourceField, type Field } from '../../state/fields';
import type { GridSampleSettings } from './settings';

export const MAX_STROKES = 40;

function fitLastSize(cells: Cells, limits: readonly number[], expected: string): Cells {
  if (cells.shape.at(-1) !== limits.at(-1)) throw new Error(`Expected ${expected}, got ${formatShape(cells.shape)}.`);
  return fitTo(cells, limits);
}

export const fitPoints = (cells: Cells): Cells => fitLastSize(cells, [MAX_SIDE, MAX_SIDE, 2], 'a grid of [H, W, 2]');

/** New numbers for the input. If they have another shape, the output takes it too. */
export function takeInput(cells: Cells, current: GridSampleSettings): Partial<GridSampleSettings> {
  const input = fitToPlane(cells);
  const size = [rowsOf(input), columnsOf(input)] as const;
  return size.join() === current.input.shape.join() ? { input } : { input, size };
}

export const GRID_GROUP = 'affineGrid';

export function gridSampleFields(): Field[] {
  const group = GRID_GROUP;
  const lens = { group: 'Further warps', views: ['photo'] };
  return [
    ...schemaFields('GridSampleFuncOptions', 'gridSample'),
    schemaField('AffineGridFuncOptions', 'alignCorners', {
      name: 'gridAlignCorners',
      label: 'grid alignCorners',
      group,
    }),
    schemaField('AffineGridFuncOptions', 'size', {
      group,
      type: 'pair',
      default: [4, 4],
      bounds: [1, MAX_SIDE],
      views: ['numbers', 'gradient'],
      help: 'Height and width of the sampled result.',
    }),
    slider('rotate', 0, [-180, 180], 1, { group, help: 'Degrees by which theta turns the grid.' }),
    slider('zoom', 1, [0.1, 4], 0.01, { group, help: 'Theta is divided by it: above 1 enlarges.' }),
    slider('shiftX', 0, [-2, 2], 0.01, { group, help: 'Added to every x. The whole width is 2.' }),
    slider('shiftY', 0, [-2, 2], 0.01, { group, help: 'Added to every y. The whole height is 2.' }),
    {
      name: 'keepAspect',
      type: 'boolean',
      default: false,
      group,
      help: 'Corrects the rotation for a non-square input.',
    },
    slider('swirl', 0, [-6, 6], 0.05, { ...lens, help: 'Radians by which the middle is twisted.' }),
    slider('lens', 0, [-1, 1], 0.01, { ...lens, help: 'Barrel distortion above 0, pincushion below.' }),
    cellsField('input', matrix([3, 8, 1, 6], [5, 0, 9, 2], [7, 4, 2, 8], [1, 6, 5, 3]), fitToPlane),
    cellsField('points', null, fitPoints),
    cellsField('flow', null, (cells) => fitLastSize(cells, [MAX_STROKES, 4], 'strokes of four numbers')),
    sourceField('photo', 'coffee'),
  ];
}
