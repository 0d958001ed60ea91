import { adaptiveMaxPool2dWithIndices, maxUnpool2d } from 'kernlet';
import { traceAdaptiveMaxPool2d } from 'kernlet/trace';
import { checkShowable } from '../../app/page';
import { torchSnippets, type Snippets } from '../../code/torch-call';
import { columnsOf, range, rowsOf, toTensor } from '../../data/cells';
import { timeRepeated } from '../../data/timing';
import type { PoolSettings } from './settings';

export function poolNumbers(settings: PoolSettings) {
  const input = toTensor(settings.input, [1, 1, ...settings.input.shape]);
  const options = { outputSize: settings.outputSize };
  const { value, milliseconds } = timeRepeated(() => adaptiveMaxPool2dWithIndices(input, options));
  const { output, indices } = value;
  checkShowable(output.shape);
  const trace = (index: number) => traceAdaptiveMaxPool2d(input, index, options);
  return {
    input,
    output,
    indices,
    trace,
    milliseconds,
    unpooled: maxUnpool2d(output, indices, { outputSize: input.shape }),
    rowWindows: range(rowsOf(output)).map((row) => trace(row * columnsOf(output)).rows),
    columnWindows: range(columnsOf(output)).map((column) => trace(column).columns),
  };
}

export function poolSnippets(settings: PoolSettings): Snippets {
  const { input, output } = poolNumbers(settings);
  return torchSnippets({
    tensors: { input },
    calls: [
      {
        results: ['output', 'indices'],
        name: 'adaptiveMaxPool2dWithIndices',
        tensors: ['input'],
        optionsClass: 'AdaptiveMaxPool2dFuncOptions',
        options: settings,
      },
    ],
    expected: output,
  });
}
