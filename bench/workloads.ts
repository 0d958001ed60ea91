// The benchmark's workloads, their seeded inputs and their cost. Runs in a page or in Node, and needs no library.
import list from './workloads.json' with { type: 'json' };

interface Common {
  name: string;
  about: string;
  /** Times the operator's gradients instead. Only the native benchmark has these. */
  backward?: boolean;
}

export interface Convolution extends Common {
  op: 'convTranspose2d';
  input: number[];
  weight: number[];
  bias?: boolean;
  options: { stride?: number; padding?: number; outputPadding?: number; dilation?: number; groups?: number };
}

export interface Sampling extends Common {
  op: 'gridSample';
  input: number[];
  grid: number[];
  pattern: 'rotate' | 'flow' | 'random';
  options: {
    mode: 'bilinear' | 'nearest' | 'bicubic';
    paddingMode: 'zeros' | 'border' | 'reflection';
    alignCorners?: boolean;
  };
}

export interface Pooling extends Common {
  op: 'adaptiveMaxPool2d' | 'adaptiveMaxPool2dWithIndices';
  input: number[];
  options: { outputSize: [number, number] };
}

export interface Loss extends Common {
  op: 'poissonNllLoss';
  input: number[];
  options: { logInput: boolean; full?: boolean; reduction: 'none' | 'mean' };
}

export interface Concat extends Common {
  op: 'quantizedConcat';
  axis: number;
  values: number[][];
  mins: number[];
  maxes: number[];
}

export type Workload = Convolution | Sampling | Pooling | Loss | Concat;

export interface Operand {
  data: Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>;
  shape: number[];
}

export const workloads = list as Workload[];

export const count = (shape: readonly number[]): number => shape.reduce((product, side) => product * side, 1);

/** The sides of a 4-D shape. */
export const sides = (shape: readonly number[]) => shape as [number, number, number, number];

/** A convolution's options with nothing left out, for peers whose defaults may differ. */
export const geometry = ({ options }: Convolution) => ({
  ...{ stride: 1, padding: 0, outputPadding: 0, dilation: 1, groups: 1 },
  ...options,
});

export function inputShapes(workload: Workload): number[][] {
  switch (workload.op) {
    case 'convTranspose2d':
      return [workload.input, workload.weight, ...(workload.bias ? [[sides(outputShape(workload))[1]]] : [])];
    case 'gridSample':
      return [workload.input, workload.grid];
    case 'poissonNllLoss':
      return [workload.input, workload.input];
    case 'quantizedConcat':
      return workload.values;
    default:
      return [workload.input];
  }
}

export function outputShape(workload: Workload): number[] {
  switch (workload.op) {
    case 'convTranspose2d': {
      const { stride, padding, outputPadding, dilation, groups } = geometry(workload);
      const [batch, , height, width] = sides(workload.input);
      const [, channels, kernelHeight, kernelWidth] = sides(workload.weight);
      const side = (size: number, kernel: number) =>
        (size - 1) * stride - 2 * padding + dilation * (kernel - 1) + outputPadding + 1;
      return [batch, channels * groups, side(height, kernelHeight), side(width, kernelWidth)];
    }
    case 'gridSample':
      return [...workload.input.slice(0, 2), ...workload.grid.slice(1, 3)];
    case 'poissonNllLoss':
      return workload.options.reduction === 'none' ? workload.input : [];
    case 'quantizedConcat':
      return workload.values.reduce((joined, shape) =>
        joined.map((side, axis) => (axis === workload.axis ? side + (shape[axis] ?? 0) : side)),
      );
    default:
      return [...workload.input.slice(0, 2), ...workload.options.outputSize];
  }
}

/** The bytes of all inputs and outputs, and a convolution's multiplications and additions (otherwise 0). */
export function work(workload: Workload): { flops: number; bytes: number } {
  const elementBytes = workload.op === 'quantizedConcat' ? 1 : 4;
  const indexBytes = workload.op === 'adaptiveMaxPool2dWithIndices' ? 8 : 0;
  const read = inputShapes(workload).reduce((sum, shape) => sum + count(shape), 0);
  const resultBytes = count(outputShape(workload)) * (elementBytes + indexBytes);
  return {
    flops: workload.op === 'convTranspose2d' ? 2 * count(workload.input) * count(workload.weight.slice(1)) : 0,
    bytes: read * elementBytes + resultBytes,
  };
}

/** Seeded streams of random numbers. native/inputs.cpp makes the same. */
export function random() {
  const state = Int32Array.of(0x2545f491);
  const uniform = () => {
    let bits = state[0] ?? 0;
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    bits ^= bits << 5;
    state[0] = bits;
    return (bits >>> 8) / 2 ** 24;
  };
  // Bell-shaped with variance 1, and several times cheaper than a true normal.
  const noise = () => 2 * (uniform() + uniform() + uniform()) - 3;
  return { uniform, noise };
}

/** The tensors that the operator takes, in its order. */
export function makeInputs(workload: Workload): Operand[] {
  const { uniform, noise } = random();
  const valuesOf = (operand: number): ((index: number) => number) => {
    if (workload.op === 'quantizedConcat') return () => Math.floor(256 * uniform());
    if (workload.op === 'gridSample' && operand === 1) return gridValues(workload, uniform);
    if (workload.op !== 'poissonNllLoss') return noise;
    if (operand === 1) return () => Math.floor(10 * uniform());
    return workload.options.logInput ? () => 2 * uniform() - 1 : () => 0.1 + 9.9 * uniform();
  };
  return inputShapes(workload).map((shape, operand) => {
    const data = workload.op === 'quantizedConcat' ? new Uint8Array(count(shape)) : new Float32Array(count(shape));
    const value = valuesOf(operand);
    for (let index = 0; index < data.length; index++) data[index] = value(index);
    return { data, shape };
  });
}

export const ROTATION = Math.PI / 12;

function gridValues({ grid, pattern }: Sampling, uniform: () => number): (index: number) => number {
  if (pattern === 'random') return () => 2.1 * uniform() - 1.05;
  const [, height, width] = sides(grid);
  const [cos, sin] = [Math.cos(ROTATION), Math.sin(ROTATION)];
  return (index) => {
    const point = index >> 1;
    const x = (2 * (point % width) + 1) / width - 1;
    const y = (2 * (Math.floor(point / width) % height) + 1) / height - 1;
    if (pattern === 'rotate') return index & 1 ? sin * x + cos * y : cos * x - sin * y;
    return index & 1 ? y + (7 / height) * Math.cos(5 * x - 2 * y) : x + (7 / width) * Math.sin(3 * x + 4 * y);
  };
}
