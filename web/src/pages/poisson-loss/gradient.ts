import { poissonNllLossBackward } from 'kernlet';
import { gradientView } from '../../app/gradient-view';
import { scoreNumbers, poissonProgram } from './compute';
import type { PoissonSettings } from './settings';

export const poissonGradient = gradientView<PoissonSettings>(
  'The input’s gradient is 0 where the rate equals the count. A mean divides it by the number of losses.',
  (settings) => {
    const { input, target, options, output } = scoreNumbers(settings);
    return {
      tensors: { input, target },
      output,
      program: () => poissonProgram(settings),
      backward: (gradOutput) => poissonNllLossBackward(gradOutput, input, target, options),
    };
  },
);
