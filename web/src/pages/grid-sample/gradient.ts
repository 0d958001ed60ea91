import { affineGridBackward, gridSampleBackward, permute, type Tensor } from 'kernlet';
import { gradientView } from '../../app/gradient-view';
import { affineOptions, sampleNumbers, smallTheta, gridSampleProgram } from './compute';
import type { GridSampleSettings } from './settings';

/** A grid of [1, H, W, 2] reads best as a plane of x and a plane of y. */
const asPlanes = (grid: Tensor<'float32'>): Tensor<'float32'> => permute(grid, [0, 3, 1, 2]);

export const gridSampleGradient = gradientView<GridSampleSettings>(
  'Pixels get their tap weights back; grid points get the slope of the input, shown as a plane each for x and y.',
  (settings) => {
    const { input, grid, options, output } = sampleNumbers(settings);
    const theta = settings.points ? undefined : smallTheta(settings);
    return {
      tensors: { input, grid, ...(theta && { theta }) },
      output,
      program: () => gridSampleProgram(settings),
      backward(gradOutput) {
        const gradients = gridSampleBackward(gradOutput, input, grid, options);
        return {
          ...gradients,
          ...(theta && affineGridBackward(gradients.grid, theta, affineOptions(settings))),
        };
      },
      layOut: (name, values) => (name === 'grid' ? asPlanes(values) : values),
      planeNames: { grid: (plane) => (plane === 0 ? 'x' : 'y') },
    };
  },
);
