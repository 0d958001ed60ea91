import type { Tensor } from 'kernlet';
import { traceConvTranspose2d } from 'kernlet/trace';
import { columnsOf, generate, rowsOf, toTensor } from '../../data/cells';
import { formatBlock, type Origin, type Pixel, type Run } from '../../data/origin';
import type { UpsampleSettings } from './settings';

const lineOf = (length: number) => toTensor(generate([1, 1, 1, length], () => 1));

export function upsampleOrigin(photo: Tensor, settings: UpsampleSettings, pixel: Pixel): Origin {
  // The axes are independent, and a trace of one line spares running the whole photo.
  const along = (axis: 0 | 1, size: number): Run | undefined => {
    const { terms } = traceConvTranspose2d(lineOf(size), lineOf(settings.kernelSize[axis]), pixel[axis], {
      stride: [1, settings.stride[axis]],
      padding: [0, settings.padding[axis]],
      outputPadding: [0, settings.outputPadding[axis]],
      dilation: [1, settings.dilation[axis]],
    });
    const [first, last] = [terms[0], terms.at(-1)];
    return first && last && [first.source, last.source];
  };
  const [rows, columns] = [along(0, rowsOf(photo)), along(1, columnsOf(photo))];
  if (!rows || !columns) return { pixel: undefined, text: 'is a hole: no stamp reaches it.' };
  const block = [rows, columns] as const;
  return { pixel: [rows[0], columns[0]], block, text: `is stamped from the input’s ${formatBlock(block)}.` };
}
