// Writes workloads as ONNX models, their weights as initializers. Takes a JSON list of { workload, form, to }.
import { writeFileSync } from 'node:fs';

import proto from 'onnx-proto';

import { FSRCNN_WEIGHTS } from '../lib/fsrcnn.ts';
import { readWeights } from '../lib/read-weights.ts';
import { type Concat, type Convolution, geometry, inputShapes, type Loss, makeInputs } from '../workloads.ts';
import { type Pooling, type Sampling, sides, type Workload } from '../workloads.ts';

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
const { FLOAT, UINT8, INT64 } = TensorProto.DataType;

type Attributes = Record<string, number | number[] | string>;

class Graph {
  node: proto.onnx.INodeProto[] = [];
  initializer: proto.onnx.ITensorProto[] = [];

  constant(data: Float32Array | Uint8Array | BigInt64Array, dims: number[] = []): string {
    const name = `constant${this.initializer.length}`;
    const dataType = data instanceof Float32Array ? FLOAT : data instanceof Uint8Array ? UINT8 : INT64;
    this.initializer.push({ name, dims, dataType, rawData: new Uint8Array(data.buffer) });
    return name;
  }
  float = (value: number) => this.constant(Float32Array.of(value));
  integers = (values: number[], dims: number[]) => this.constant(BigInt64Array.from(values, BigInt), dims);

  apply(op: string, input: string[], attributes: Attributes = {}, outputs = 1): string[] {
    const output = Array.from({ length: outputs }, (_, index) => `value${this.node.length}_${index}`);
    const { INT, INTS, STRING } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === 'string') return { name, type: STRING, s: new TextEncoder().encode(value) };
      return typeof value === 'number' ? { name, type: INT, i: value } : { name, type: INTS, ints: value };
    });
    this.node.push({ opType: op, domain: op === 'QLinearConcat' ? 'com.microsoft' : '', input, output, attribute });
    return output;
  }
  op = (op: string, input: string[], attributes?: Attributes) => this.apply(op, input, attributes)[0] ?? '';
}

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

const tensors = await readWeights(FSRCNN_WEIGHTS);

function fsrcnn(graph: Graph): string[] {
  const stored = (key: string, dims = [...(tensors[key]?.shape ?? [])]) =>
    graph.constant((tensors[key]?.data as Float32Array).slice(), dims);
  const parameters = (layer: number) => [stored(`${layer}.weight`), stored(`${layer}.bias`)];
  let x = 'x0';
  for (let layer = 0; layer < 14; layer += 2) {
    const [channels, , side] = sides(tensors[`${layer}.weight`]?.shape ?? []);
    x = graph.op('Conv', [x, ...parameters(layer)], { pads: Array<number>(4).fill(side >> 1) });
    x = graph.op('PRelu', [x, stored(`${layer + 1}.weight`, [channels, 1, 1])]);
  }
  return graph.apply('ConvTranspose', [x, ...parameters(14)], { strides: [3, 3], pads: [3, 3, 3, 3] });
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
    case 'fsrcnn':
      return fsrcnn(graph);
    default:
      return pooling(graph, workload, form);
  }
}

function onnxModel(workload: Workload, form: string): Uint8Array {
  const graph = new Graph();
  const elemType = workload.op === 'quantizedConcat' ? UINT8 : FLOAT;
  const output = outputsOf(graph, workload, form).map((name, index) => ({
    name,
    type: { tensorType: { elemType: index === 0 ? elemType : INT64 } },
  }));
  const shapes = workload.op === 'convTranspose2d' ? [workload.input] : inputShapes(workload);
  const input = shapes.map((shape, index) => ({
    name: `x${index}`,
    type: { tensorType: { elemType, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  }));
  const { node, initializer } = graph;
  return ModelProto.encode({
    irVersion: 8,
    opsetImport: [{ version: 17 }, { domain: 'com.microsoft', version: 1 }],
    graph: { name: workload.name, node, initializer, input, output },
  }).finish();
}

const jobs = JSON.parse(process.argv[2] ?? '[]') as { workload: Workload; form: string; to: string }[];
for (const { workload, form, to } of jobs) writeFileSync(to, onnxModel(workload, form));
