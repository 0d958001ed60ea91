import type { Tensor } from 'kernlet';
import { traceAdaptiveMaxPool2d } from 'kernlet/trace';
import { columnsOf } from '../../data/cells';
import { formatBlock, formatPixel, pixelOf, type Origin, type Pixel } from '../../data/origin';
import type { PoolSettings } from './settings';

export function poolOrigin(
  photo: Tensor,
  { photoSize }: Pick<PoolSettings, 'photoSize'>,
  [row, column]: Pixel,
  channel?: number,
): Origin {
  const index = row * (photoSize[1] ?? columnsOf(photo)) + column;
  const { rows, columns, source } = traceAdaptiveMaxPool2d(photo, index, { outputSize: photoSize });
  const block = [
    [rows.begin, rows.end - 1],
    [columns.begin, columns.end - 1],
  ] as const;
  const pixel = pixelOf(source, columnsOf(photo));
  const winner = channel === undefined ? 'The winner' : `Channel ${channel}’s winner`;
  return {
    pixel,
    block,
    text: `is the maximum of the input’s ${formatBlock(block)}. ${winner} is at ${formatPixel(pixel)}.`,
  };
}
