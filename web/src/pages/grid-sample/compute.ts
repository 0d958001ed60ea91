import { affineGrid, gridSample, type Tensor } from 'kernlet';
import type { Call, Program } from '../../code/program';
import { columnsOf, rowsOf, toTensor } from '../../data/cells';
import { samplerOptions, thetaOf, type GridSampleSettings } from './settings';

export const affineOptions = ({ size, gridAlignCorners }: GridSampleSettings) => ({
  size: [1, 1, ...size],
  alignCorners: gridAlignCorners,
});

export const smallTheta = (settings: GridSampleSettings): Tensor<'float32'> =>
  thetaOf(settings, columnsOf(settings.input) / rowsOf(settings.input));

export function sampleNumbers(settings: GridSampleSettings) {
  const { points } = settings;
  const input = toTensor(settings.input, [1, 1, ...settings.input.shape]);
  const grid = points
    ? toTensor(points, [1, ...points.shape])
    : affineGrid(smallTheta(settings), affineOptions(settings));
  const options = samplerOptions(settings);
  const run = () => gridSample(input, grid, options);
  return { input, grid, options, output: run(), run };
}

export type Sampled = ReturnType<typeof sampleNumbers>;

export const samplingCall = (settings: GridSampleSettings): Call => ({
  results: ['output'],
  name: 'gridSample',
  tensors: ['input', 'grid'],
  optionsClass: 'GridSampleFuncOptions',
  options: samplerOptions(settings),
});

export function gridSampleProgram(settings: GridSampleSettings): Program {
  const { input, grid, output } = sampleNumbers(settings);
  const sample = samplingCall(settings);
  if (settings.points) return { tensors: { input, grid }, calls: [sample], expected: output };
  const makeGrid: Call = {
    results: ['grid'],
    name: 'affineGrid',
    tensors: ['theta'],
    optionsClass: 'AffineGridFuncOptions',
    options: affineOptions(settings),
  };
  return { tensors: { input, theta: smallTheta(settings) }, calls: [makeGrid, sample], expected: output };
}
