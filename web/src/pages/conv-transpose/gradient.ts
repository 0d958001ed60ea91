import { convTranspose2dBackward } from 'kernlet';
import { gradientView } from '../../app/gradient-view';
import { convolveNumbers, convProgram } from './compute';
import type { ConvSettings } from './settings';

export const convGradient = gradientView<ConvSettings>(
  'An input cell collects the gradient under its stamp, which is an ordinary convolution.',
  (settings) => {
    const { input, weight, options, output } = convolveNumbers(settings);
    const { groupOutputs } = settings;
    return {
      tensors: { input, weight, ...(options.bias && { bias: options.bias }) },
      output,
      program: () => convProgram(settings),
      backward: (gradOutput) => convTranspose2dBackward(gradOutput, input, weight, options),
      planeNames: { weight: (plane) => `[${Math.floor(plane / groupOutputs)}, ${plane % groupOutputs}]` },
    };
  },
);
