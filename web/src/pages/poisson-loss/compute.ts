import { poissonNllLoss } from 'kernlet';
import type { Program } from '../../code/program';
import { toTensor } from '../../data/cells';
import { lossOptions, type PoissonSettings } from './settings';

export function scoreNumbers(settings: PoissonSettings) {
  const [input, target, options] = [toTensor(settings.input), toTensor(settings.target), lossOptions(settings)];
  const run = () => poissonNllLoss(input, target, options);
  const losses = poissonNllLoss(input, target, { ...options, reduction: 'none' });
  return { input, target, options, output: run(), losses, run };
}

export function poissonProgram(settings: PoissonSettings): Program {
  const { input, target, options, output } = scoreNumbers(settings);
  return {
    tensors: { input, target },
    calls: [
      {
        results: ['output'],
        name: 'poissonNllLoss',
        tensors: ['input', 'target'],
        optionsClass: 'PoissonNLLLossOptions',
        options,
      },
    ],
    expected: output,
  };
}
