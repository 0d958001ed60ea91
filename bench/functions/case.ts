// A case of the functions' benchmark: one job, said to Kernlet and said in ONNX.
import type * as kernlet from 'kernlet';

import { count, random } from '../workloads.ts';

export interface Values {
  dtype: 'float32' | 'uint8' | 'int64' | 'bool';
  data: Float32Array | Uint8Array | BigInt64Array;
  shape: number[];
}

export type Attributes = Record<string, number | number[] | string>;

/** What peers/onnx-graph.ts offers. A string is the name of a value. */
export interface GraphBuilder {
  op(op: string, inputs: string[], attributes?: Attributes): string;
  apply(op: string, inputs: string[], attributes: Attributes, outputs: number): string[];
  float(value: number): string;
  integers(values: number[], dims?: number[]): string;
}

type Streams = ReturnType<typeof random>;
export type Input = (streams: Streams) => Values;
type Three<T> = [T, T, T];

export interface Case {
  name: string;
  inputs: Input[];
  /** The library comes last, and as an argument, so that the peer's page does not hold it. */
  call(inputs: Three<kernlet.Tensor>, library: typeof kernlet): kernlet.Tensor | readonly kernlet.Tensor[];
  onnx(graph: GraphBuilder, inputs: Three<string>): string | string[];
}

export const define = (name: string, inputs: Input[], call: Case['call'], onnx: Case['onnx']): Case => ({
  name,
  inputs,
  call,
  onnx,
});

export function valuesOf({ inputs }: Case): Values[] {
  const streams = random();
  return inputs.map((input) => input(streams));
}

const floats =
  (shape: number[], value: (streams: Streams) => number): Input =>
  (streams) => ({
    dtype: 'float32',
    data: new Float32Array(count(shape)).map(() => value(streams)),
    shape,
  });

export const noise = (...shape: number[]) => floats(shape, (streams) => streams.noise());
export const positive = (...shape: number[]) => floats(shape, ({ uniform }) => 0.1 + 4 * uniform());
export const scalar = (value: number) => floats([], () => value);

export const bytes =
  (dtype: 'uint8' | 'bool', ...shape: number[]): Input =>
  ({ uniform }) => ({
    dtype,
    data: new Uint8Array(count(shape)).map(() => (dtype === 'bool' ? 2 : 256) * uniform()),
    shape,
  });

export const indices =
  (below: number, ...shape: number[]): Input =>
  ({ uniform }) => ({
    dtype: 'int64',
    data: new BigInt64Array(count(shape)).map(() => BigInt(Math.floor(below * uniform()))),
    shape,
  });

/** A shape as an input, which keeps onnxruntime from computing the result while it loads the model. */
export const sizes =
  (...values: number[]): Input =>
  () => ({
    dtype: 'int64',
    data: BigInt64Array.from(values, BigInt),
    shape: [values.length],
  });

/** A million elements each. */
export const MATRIX = [1000, 1000];
export const IMAGE = [1, 16, 250, 250];
