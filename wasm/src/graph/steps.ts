import { camelCase } from '../error.js';
import type { Tensor } from '../tensor/tensor.js';

/** One call of an operator, as `inspect` has run it. */
export interface Step {
  /** The ONNX value that it gives, or the key of the module whose result it is. Otherwise its `op` and a number. */
  name: string;
  /** The function's name, such as `conv2d`. */
  op: string;
  /** The arguments that are not tensors, by name. */
  options: Record<string, unknown>;
  /** In the order of the arguments, with any bias last. */
  inputs: Tensor[];
  /** For each of `inputs`: the name of a step or of an input, or `''` for a constant. */
  inputNames: string[];
  output: Tensor;
  ms: number;
}

/** @internal `TypedStep` of core/src/graph/inspect.h. */
export interface NativeStep extends Omit<Step, 'options'> {
  optionNames: string[];
  optionValues: unknown[];
}

/** @internal */
export function stepsFrom(steps: NativeStep[]): Step[] {
  return steps.map(({ name, op, optionNames, optionValues, inputs, inputNames, output, ms }) => {
    const options = Object.fromEntries(optionNames.map((key, index) => [camelCase(key), optionValues[index]]));
    return { name, op: camelCase(op), options, inputs, inputNames, output, ms };
  });
}
