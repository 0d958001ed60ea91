import { poissonNllLoss } from 'kernlet';
import { torchSnippets, type Snippets } from '../../code/torch-call';
import { toTensor } from '../../data/cells';
import { timeRepeated } from '../../data/timing';
import { lossOptions, type PoissonSettings } from './settings';

export function scoreNumbers(settings: PoissonSettings) {
  const [input, target, options] = [toTensor(settings.input), toTensor(settings.target), lossOptions(settings)];
  const { value: output, milliseconds } = timeRepeated(() => poissonNllLoss(input, target, options));
  const losses = poissonNllLoss(input, target, { ...options, reduction: 'none' });
  return { input, target, options, output, losses, milliseconds };
}

export function poissonSnippets(settings: PoissonSettings): Snippets {
  const { input, target, options, output } = scoreNumbers(settings);
  return torchSnippets({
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
  });
}
