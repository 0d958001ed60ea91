import { adaptiveMaxPool2dWithIndices, maxUnpool2d } from 'kernlet';
import { traceAdaptiveMaxPool2d } from 'kernlet/trace';
import { checkShowable } from '../../app/page';
import { photoCallSnippets } from '../../code/photo-call';
import type { Call, Program } from '../../code/program';
import type { Snippets } from '../../code/torch-call';
import { columnsOf, range, rowsOf, toTensor } from '../../data/cells';
import { pooledShape } from './photo';
import type { PoolSettings } from './settings';

export function poolNumbers(settings: PoolSettings) {
  const input = toTensor(settings.input, [1, 1, ...settings.input.shape]);
  const options = { outputSize: settings.outputSize };
  const run = () => adaptiveMaxPool2dWithIndices(input, options);
  const { output, indices } = run();
  checkShowable(output.shape);
  const trace = (index: number) => traceAdaptiveMaxPool2d(input, index, options);
  return {
    input,
    output,
    indices,
    trace,
    run,
    unpooled: maxUnpool2d(output, indices, { outputSize: input.shape }),
    rowWindows: range(rowsOf(output)).map((row) => trace(row * columnsOf(output)).rows),
    columnWindows: range(columnsOf(output)).map((column) => trace(column).columns),
  };
}

const poolCall = (outputSize: PoolSettings['outputSize']): Call => ({
  results: ['output', 'indices'],
  name: 'adaptiveMaxPool2dWithIndices',
  tensors: ['input'],
  optionsClass: 'AdaptiveMaxPool2dFuncOptions',
  options: { outputSize },
});

export function poolProgram(settings: PoolSettings): Program {
  const { input, output } = poolNumbers(settings);
  return { tensors: { input }, calls: [poolCall(settings.outputSize)], expected: output };
}

export const poolPhotoSnippets = ({ photoSize }: PoolSettings, inputShape: readonly number[]): Snippets =>
  photoCallSnippets({
    inputShape,
    tensors: {},
    call: poolCall(photoSize),
    outputShape: pooledShape(inputShape, photoSize),
  });
