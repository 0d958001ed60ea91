// Calls the package on a workload. `init()` must have finished.
import * as kernlet from 'kernlet';

import type { Form } from './forms.ts';
import {
  type Convolution,
  geometry,
  makeInputs,
  type Operand,
  outputShape,
  sides,
  type Workload,
} from './workloads.ts';

export interface Prepared {
  /** One call, to be timed. */
  run(): void;
  /** The same call, with its tensors copied out. */
  results(): kernlet.Tensor[];
  dispose(): void;
}

type Input = Operand | kernlet.Tensor;

function bind(workload: Workload, inputs: Input[], out?: kernlet.Tensor): () => kernlet.Tensor[] {
  const [input, second, bias] = inputs as [Input, Input, Input?];
  switch (workload.op) {
    case 'convTranspose2d': {
      const options = { ...workload.options, ...(bias && { bias }), ...(out && { out }) };
      return () => [kernlet.convTranspose2d(input, second, options)];
    }
    case 'gridSample': {
      const options = { ...workload.options, ...(out && { out }) };
      return () => [kernlet.gridSample(input, second, options)];
    }
    case 'adaptiveMaxPool2d': {
      const options = { ...workload.options, ...(out && { out }) };
      return () => [kernlet.adaptiveMaxPool2d(input, options)];
    }
    case 'adaptiveMaxPool2dWithIndices': {
      const options = { ...workload.options, ...(out && { out }) };
      return () => {
        const { output, indices } = kernlet.adaptiveMaxPool2dWithIndices(input, options);
        return [output, indices];
      };
    }
    case 'poissonNllLoss':
      return () => [kernlet.poissonNllLoss(input, second, workload.options)];
    case 'quantizedConcat':
      return () => [kernlet.quantizedConcat(workload.axis, inputs, workload.mins, workload.maxes).output];
  }
}

function makeLayer(workload: Convolution, inputs: Operand[]): kernlet.ConvTranspose2d {
  const [, weight, bias] = inputs as [Operand, Operand, Operand?];
  const [inChannels, groupChannels, height, width] = sides(workload.weight);
  const outChannels = groupChannels * geometry(workload).groups;
  const options = { ...workload.options, bias: bias !== undefined };
  const layer = new kernlet.ConvTranspose2d(inChannels, outChannels, [height, width], options);
  layer.loadStateDict({ weight, ...(bias && { bias }) });
  return layer;
}

export function prepare(workload: Workload, form: Form = 'pinned', inputs = makeInputs(workload)): Prepared {
  const layer = form.startsWith('module') && workload.op === 'convTranspose2d' ? makeLayer(workload, inputs) : null;
  const passed = layer ? inputs.slice(0, 1) : inputs;
  const pins = form.endsWith('pinned') ? passed.map((input) => kernlet.pin(input)) : null;
  const tensors: Input[] = pins ?? passed;
  const out = form === 'plain out' ? kernlet.zeros(outputShape(workload)) : undefined;
  const call = layer ? () => tensors.map((input) => layer.forward(input)) : bind(workload, tensors, out);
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
