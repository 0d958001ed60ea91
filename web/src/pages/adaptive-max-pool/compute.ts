import { adaptiveMaxPool2dWithIndices, maxUnpool2d } from 'kernlet';
import { traceAdaptiveMaxPool2d } from 'kernlet/trace';
import { checkShowable } from '../../app/page';
import type { Program } from '../../code/program';
import { columnsOf, range, rowsOf, toTensor } from '../../data/cells';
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

export function poolProgram(settings: PoolSettings): Program {
  const { input, output } = poolNumbers(settings);
  return {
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
  };
}
