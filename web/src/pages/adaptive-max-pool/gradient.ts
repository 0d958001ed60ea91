import { adaptiveMaxPool2dBackward } from 'kernlet';
import { gradientView } from '../../app/gradient-view';
import { poolNumbers, poolProgram } from './compute';
import type { PoolSettings } from './settings';

export const poolGradient = gradientView<PoolSettings>(
  'Only a window’s winner gets its gradient, and a cell that wins twice gets both.',
  (settings) => {
    const { input, output } = poolNumbers(settings);
    const options = { outputSize: settings.outputSize };
    return {
      tensors: { input },
      output,
      program: () => poolProgram(settings),
      backward: (gradOutput) => adaptiveMaxPool2dBackward(gradOutput, input, options),
    };
  },
);
