import { poissonNllLoss } from 'kernlet';
import { checkShowable } from '../../app/page';
import type { Program } from '../../code/program';
import { toTensor, type Values } from '../../data/cells';
import { formatShape, messageOf } from '../../data/format';
import { lossOptions, MAX_OPERAND, type PoissonSettings } from './settings';

export const broadcastNote = (input: Values, target: Values, losses: Values): string =>
  `${formatShape(input.shape)} and ${formatShape(target.shape)} broadcast to ${formatShape(losses.shape)}: every input is scored against every target.`;

function checkBroadcast(input: Values, target: Values, losses: Values): void {
  try {
    checkShowable(losses.shape);
  } catch (error) {
    throw new Error(`${broadcastNote(input, target, losses)} ${messageOf(error)}`, { cause: error });
  }
}

export function scoreNumbers(settings: PoissonSettings) {
  const [input, target, options] = [toTensor(settings.input), toTensor(settings.target), lossOptions(settings)];
  const run = () => poissonNllLoss(input, target, options);
  const losses = poissonNllLoss(input, target, { ...options, reduction: 'none' });
  if (losses.data.length > MAX_OPERAND) checkBroadcast(input, target, losses);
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
