// Writes workloads as ONNX models, their weights as initializers. Takes a JSON list of { workload, form, to }.
import { writeFileSync } from 'node:fs';

import { type Concat, type Convolution, geometry, inputShapes, type Loss, makeInputs } from '../workloads.ts';
import { type Pooling, type Sampling, sides, type Workload } from '../workloads.ts';
import { Graph } from './onnx-graph.ts';

function convolution(graph: Graph, workload: Convolution): string[] {
  const { stride, padding, outputPadding, dilation, groups } = geometry(workload);
  const parameters = makeInputs(workload).slice(1);
  return graph.apply('ConvTranspose', ['x0', ...parameters.map(({ data, shape }) => graph.constant(data, shape))], {
    strides: [stride, stride],
    pads: [padding, padding, padding, padding],
    output_padding: [outputPadding, outputPadding],
    dilations: [dilation, dilation],
    group: groups,
  });
}

function sampling(graph: Graph, { options }: Sampling): string[] {
  const { mode, paddingMode, alignCorners = false } = options;
  return graph.apply('GridSample', ['x0', 'x1'], { mode, padding_mode: paddingMode, align_corners: +alignCorners });
}

/** ONNX has no adaptive pooling: gathers each window along one axis, short ones repeating their last cell. */
function gatherWindows(graph: Graph, input: string, axis: number, size: number, windows: number) {
  const starts = Array.from({ length: windows }, (_, index) => Math.floor((index * size) / windows));
  const last = (index: number) => Math.ceil(((index + 1) * size) / windows) - 1;
  const longest = Math.max(...starts.map((start, index) => last(index) + 1 - start));
  const cells = starts.flatMap((start, index) =>
    Array.from({ length: longest }, (_, step) => Math.min(start + step, last(index))),
  );
  const gathered = graph.op('Gather', [input, graph.integers(cells, [windows, longest])], { axis });
  return {
    maxima: graph.op('ReduceMax', [gathered], { axes: [axis + 1], keepdims: 0 }),
    positions: () =>
      graph.op('Add', [
        graph.op('ArgMax', [gathered], { axis: axis + 1, keepdims: 0 }),
        graph.integers(starts, axis === 2 ? [windows, 1] : [windows]),
      ]),
  };
}

function pooling(graph: Graph, { op, input, options }: Pooling, form: string): string[] {
  const [, , height, width] = sides(input);
  const [rows, columns] = options.outputSize;
  const withIndices = op === 'adaptiveMaxPool2dWithIndices';
  if (form === 'GlobalMaxPool') return graph.apply(form, ['x0']);
  if (form === 'ReduceMax') return graph.apply(form, ['x0'], { axes: [2, 3] });
  if (form === 'MaxPool') {
    const window = [height / rows, width / columns];
    return graph.apply(form, ['x0'], { kernel_shape: window, strides: window }, withIndices ? 2 : 1);
  }
  const down = gatherWindows(graph, 'x0', 2, height, rows);
  const across = gatherWindows(graph, down.maxima, 3, width, columns);
  if (!withIndices) return [across.maxima];
  const column = across.positions();
  const row = graph.op('GatherElements', [down.positions(), column], { axis: 3 });
  return [across.maxima, graph.op('Add', [graph.op('Mul', [row, graph.integers([width], [])]), column])];
}

function loss({ op, float }: Graph, { options }: Loss): string[] {
  const [input, target] = ['x0', 'x1'];
  const rate = options.logInput ? op('Exp', [input]) : input;
  const logRate = options.logInput ? input : op('Log', [op('Add', [input, float(1e-8)])]);
  let losses = op('Sub', [rate, op('Mul', [target, logRate])]);
  if (options.full) {
    const product = op('Mul', [op('Add', [target, float(0.5)]), op('Log', [target])]);
    const stirling = op('Add', [op('Sub', [product, target]), float(Math.log(2 * Math.PI) / 2)]);
    losses = op('Add', [losses, op('Where', [op('Greater', [target, float(1)]), stirling, float(0)])]);
  }
  return [options.reduction === 'mean' ? op('ReduceMean', [losses], { keepdims: 0 }) : losses];
}

function concat(graph: Graph, { axis, mins, maxes }: Concat): string[] {
  const range = (min: number, max: number) => {
    const scale = (max - min) / 255;
    return [graph.float(scale), graph.constant(Uint8Array.of(Math.round(-min / scale)))];
  };
  const parts = mins.flatMap((min, index) => [`x${index}`, ...range(min, maxes[index] ?? NaN)]);
  return graph.apply('QLinearConcat', [...range(Math.min(0, ...mins), Math.max(...maxes)), ...parts], { axis });
}

function outputsOf(graph: Graph, workload: Workload, form: string): string[] {
  switch (workload.op) {
    case 'convTranspose2d':
      return convolution(graph, workload);
    case 'gridSample':
      return sampling(graph, workload);
    case 'poissonNllLoss':
      return loss(graph, workload);
    case 'quantizedConcat':
      return concat(graph, workload);
    default:
      return pooling(graph, workload, form);
  }
}

function onnxModel(workload: Workload, form: string): Uint8Array {
  const graph = new Graph();
  const outputs = outputsOf(graph, workload, form);
  const shapes = workload.op === 'convTranspose2d' ? [workload.input] : inputShapes(workload);
  const dtype = workload.op === 'quantizedConcat' ? 'uint8' : 'float32';
  return graph.encode(
    shapes.map((shape) => ({ dtype, shape })),
    outputs,
    17,
  );
}

const jobs = JSON.parse(process.argv[2] ?? '[]') as { workload: Workload; form: string; to: string }[];
for (const { workload, form, to } of jobs) writeFileSync(to, onnxModel(workload, form));
