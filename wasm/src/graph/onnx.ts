import { ownArguments } from '../arguments.js';
import { call, type CallOptions } from '../call/call.js';
import { checkKeys, describe, refuseValue, tagOf } from '../error.js';
import { asByteTensor, type FileBytes } from '../files.js';
import type { DType } from '../tensor/dtype.js';
import { isTensorLike, Tensor, type TensorLike } from '../tensor/tensor.js';
import { tracer } from '../tracer.js';
import { Handle } from './handle.js';
import { stepsFrom, type NativeStep, type Step } from './steps.js';

/** One of a model's inputs or outputs. */
export interface ValueInfo {
  name: string;
  /** A free size is its name, or `null`. So is the whole shape, if the file does not give even the rank. */
  shape: (number | string | null)[] | null;
  dtype: DType;
}

export interface LoadOnnxOptions {
  /** The files that hold the model's weights, by the names that the model gives them. */
  externalData?: Readonly<Record<string, FileBytes>> | undefined;
}

/** A loaded ONNX file. It stays in WebAssembly memory until it is disposed of or collected. */
export interface OnnxModel {
  readonly inputs: ValueInfo[];
  readonly outputs: ValueInfo[];
  /** Both are keyed by the file's names. It is planned once for each set of input shapes, as by `compile`. */
  run(inputs: Readonly<Record<string, TensorLike>>): Record<string, Tensor>;
  /** Runs unfused. A step that gives one of the file's values has that value's name. */
  inspect(inputs: Readonly<Record<string, TensorLike>>): Step[];
  /** Frees it now. Harmless twice. */
  dispose(): void;
  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void;
}

function entriesIn(caller: string, name: string, what: string, given: unknown): [string, unknown][] {
  if (tagOf(given) === 'Map') return [...(given as Map<string, unknown>)];
  if (tagOf(given) !== 'Object' || given instanceof Tensor)
    refuseValue(caller, name, `an object of ${what} by their names`, given);
  return Object.entries(given as object);
}

/**
 * Reads an ONNX file, of opset 9 or later. If it refuses one, it lists everything in it that is not supported.
 * @example const { mask } = loadOnnx(await (await fetch('model.onnx')).arrayBuffer()).run({ image });
 */
export function loadOnnx(bytes: FileBytes, options?: LoadOnnxOptions, ...extra: []): OnnxModel {
  const caller = 'loadOnnx';
  ownArguments(caller, { bytes, options }, extra);
  checkKeys(caller, options ?? {}, ['externalData']);
  const files = entriesIn(caller, 'externalData', 'files', options?.externalData ?? {});
  const loaded = call<{ handle: number; inputs: ValueInfo[]; outputs: ValueInfo[] }>(caller, {
    bytes: asByteTensor(caller, bytes),
    names: files.map(([name]) => name),
    externalData: files.map(([, file]) => asByteTensor(caller, file as FileBytes)),
  });
  const handle = new Handle(loaded.handle, 'freeModel');
  const outputNames = loaded.outputs.map(({ name }) => name);

  // A method may be taken off the model, so what it closes over is what keeps the session.
  const session = {
    send(method: string, inputs: unknown, rest: [], results?: CallOptions['results']): unknown {
      ownArguments(method, { inputs }, rest);
      tracer()?.watch(handle, () => handle.fate);
      const entries = entriesIn(method, 'inputs', 'tensors', inputs);
      for (const [name, input] of entries)
        if (!isTensorLike(input)) refuseValue(method, `the input ${describe(name)}`, 'a tensor', input);
      const args = {
        handle: handle.live(method, 'model'),
        names: entries.map(([name]) => name),
        inputs: entries.map(([, input]) => input),
      };
      return call(`${method}Model`, args, { caller: method, ...(results && { results }) });
    },
  };
  handle.freeWith(session);
  const dispose = (): void => {
    handle.free();
  };
  return {
    inputs: loaded.inputs,
    outputs: loaded.outputs,
    run(inputs, ...rest: []) {
      const outputs = session.send('run', inputs, rest) as Tensor[];
      return Object.fromEntries(outputs.map((output, index) => [outputNames[index], output])) as Record<string, Tensor>;
    },
    inspect: (inputs, ...rest: []) => stepsFrom(session.send('inspect', inputs, rest, 'plain') as NativeStep[]),
    dispose,
    [Symbol.dispose]: dispose,
  };
}
