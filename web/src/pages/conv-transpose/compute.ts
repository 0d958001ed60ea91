import { convTranspose2d, type Tensor } from 'kernlet';
import { checkShowable } from '../../app/page';
import type { Call, Program } from '../../code/program';
import { columnsOf, resize, rowsOf, toTensor, valueAt, type Cells } from '../../data/cells';
import type { Ghosts, Place } from '../../ui/number-grid';
import { ones } from './fields';
import { geometryOf, resultShape, type ConvOptions, type ConvSettings } from './settings';

export const inputOf = ({ input, inChannels }: ConvSettings): Cells =>
  resize(input, [inChannels, rowsOf(input), columnsOf(input)], 1);

export const weightOf = ({ weight, inChannels, groupOutputs, kernelSize }: ConvSettings): Cells =>
  resize(weight, [inChannels, groupOutputs, ...kernelSize], 1);

export function convolveNumbers(settings: ConvSettings) {
  const cells = inputOf(settings);
  const input = toTensor(cells, [1, ...cells.shape]);
  const weight = toTensor(weightOf(settings));
  const options = { ...geometryOf(settings), groups: settings.groups, bias: settings.bias && toTensor(settings.bias) };
  checkShowable(resultShape(input.shape, weight, options));
  checkShowable(resultShape(input.shape, weight, { ...options, padding: [0, 0] }));
  const run = () => convTranspose2d(input, weight, options);
  return { input, weight, options, output: run(), run };
}

export type Convolved = ReturnType<typeof convolveNumbers>;

/** A result with the cells that the padding crops drawn around it. */
export function withCrop(
  input: Tensor<'float32'>,
  weight: Tensor,
  options: ConvOptions,
): { values: Tensor<'float32'>; ghosts: Ghosts } {
  const [top, left] = options.padding;
  const uncropped = convTranspose2d(input, weight, { ...options, padding: 0 });
  const value = ({ plane, row, column }: Place): number =>
    valueAt(uncropped, (plane * rowsOf(uncropped) + row + top) * columnsOf(uncropped) + column + left);
  const [bottom, right] = [Math.max(0, top - options.outputPadding[0]), Math.max(0, left - options.outputPadding[1])];
  return { values: convTranspose2d(input, weight, options), ghosts: { top, left, bottom, right, value } };
}

/** How many stamps reach each cell of an output plane. */
export function overlapOf({ input, weight, options }: Convolved): Tensor<'float32'> {
  const plane = (like: Tensor<'float32'>) => toTensor(ones(1, 1, rowsOf(like), columnsOf(like)));
  return convTranspose2d(plane(input), plane(weight), { ...options, groups: 1, bias: null });
}

/** What the marks that these options put on the output mean. */
export const borderMarks = ({ padding, outputPadding }: ConvOptions) => ({
  ghost: padding.some(Boolean) && 'cropped by padding',
  hatched: outputPadding.some(Boolean) && 'given back by outputPadding',
});

/** Whether the output has this cell only because of `outputPadding`. */
export function isGivenBack({ output, options: { outputPadding } }: Convolved, { index, row, column }: Place): boolean {
  return index >= 0 && (row >= rowsOf(output) - outputPadding[0] || column >= columnsOf(output) - outputPadding[1]);
}

export const convCall = (options: Call['options']): Call => ({
  results: ['output'],
  name: 'convTranspose2d',
  tensors: ['input', 'weight'],
  optionsClass: 'ConvTranspose2dFuncOptions',
  options,
});

export function convProgram(settings: ConvSettings): Program {
  const { input, weight, options, output } = convolveNumbers(settings);
  return {
    tensors: { input, weight, ...(options.bias && { bias: options.bias }) },
    calls: [convCall(settings)],
    expected: output,
  };
}
