// Calls the package on a workload. `init()` must have finished.
import * as kernlet from 'kernlet';

import { type Convolution, geometry, makeInputs, type Operand, sides, type Workload } from './workloads.ts';

/** Plain tensors are copied in and out, pinned ones are not; a module keeps a convolution's weight packed. */
export type Form = 'plain' | 'pinned' | 'module plain' | 'module pinned';

export interface Prepared {
  /** One call, to be timed. */
  run(): void;
  /** The same call, with its tensors copied out. */
  results(): kernlet.Tensor[];
  dispose(): void;
}

type Input = Operand | kernlet.Tensor;

function bind(workload: Workload, inputs: Input[]): () => kernlet.Tensor[] {
  const [input, second, bias] = inputs as [Input, Input, Input?];
  switch (workload.op) {
    case 'convTranspose2d': {
      const options = { ...workload.options, ...(bias && { bias }) };
      return () => [kernlet.convTranspose2d(input, second, options)];
    }
    case 'gridSample':
      return () => [kernlet.gridSample(input, second, workload.options)];
    case 'adaptiveMaxPool2d':
      return () => [kernlet.adaptiveMaxPool2d(input, workload.options)];
    case 'adaptiveMaxPool2dWithIndices':
      return () => {
        const { output, indices } = kernlet.adaptiveMaxPool2dWithIndices(input, workload.options);
        return [output, indices];
      };
    case 'poissonNllLoss':
      return () => [kernlet.poissonNllLoss(input, second, workload.options)];
    case 'quantizedConcat':
      return () => [kernlet.quantizedConcat(workload.axis, inputs, workload.mins, workload.maxes).output];
    case 'fsrcnn':
      throw new Error('A model needs its weights: pages/fsrcnn.ts runs it.');
  }
}

function makeLayer(workload: Convolution, inputs: Operand[]): kernlet.ConvTranspose2d {
  const [, weight, bias] = inputs as [Operand, Operand, Operand?];
  const [inChannels, groupChannels, height, width] = sides(workload.weight);
  const layer = new kernlet.ConvTranspose2d({
    ...workload.options,
    inChannels,
    outChannels: groupChannels * geometry(workload).groups,
    kernelSize: [height, width],
    bias: bias !== undefined,
  });
  layer.weight = weight;
  if (bias) layer.bias = bias;
  return layer;
}

export function prepare(workload: Workload, form: Form = 'pinned', inputs = makeInputs(workload)): Prepared {
  const layer = form.startsWith('module') && workload.op === 'convTranspose2d' ? makeLayer(workload, inputs) : null;
  const passed = layer ? inputs.slice(0, 1) : inputs;
  const pins = form.endsWith('pinned') ? passed.map((input) => kernlet.pin(input)) : null;
  const tensors: Input[] = pins ?? passed;
  const call = layer ? () => tensors.map((input) => layer.forward(input)) : bind(workload, tensors);
  const discard = () => {
    call();
  };
  return {
    run: pins ? () => kernlet.scope(discard) : discard,
    results: pins ? () => kernlet.scope(call) : call,
    dispose() {
      layer?.dispose();
      for (const pinned of pins ?? []) pinned.dispose();
    },
  };
}
