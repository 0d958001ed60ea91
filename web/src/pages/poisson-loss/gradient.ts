import { poissonNllLossBackward } from 'kernlet';
import { gradientView } from '../../app/gradient-view';
import { scoreNumbers, poissonProgram } from './compute';
import type { PoissonSettings } from './settings';

const STIRLING_AT_ZERO = {
  gradient: 'target',
  where: 'target <= 0',
  note: 'With full, PyTorch gives NaN as the gradient of a target of 0 or less: it differentiates log(target) before masking it.',
};

export const poissonGradient = gradientView<PoissonSettings>(
  'The input’s gradient is 0 where the rate equals the count. A mean divides it by the number of losses.',
  (settings) => {
    const { input, target, options, output } = scoreNumbers(settings);
    return {
      tensors: { input, target },
      output,
      divergence: options.full && target.data.some((count) => count <= 0) ? STIRLING_AT_ZERO : undefined,
      program: () => poissonProgram(settings),
      backward: (gradOutput) => poissonNllLossBackward(gradOutput, input, target, options),
    };
  },
);
