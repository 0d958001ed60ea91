// What the pages of onnxruntime-web share. Its interface copies tensors in and out.
import * as ort from 'onnxruntime-web/wasm';

import type { Values } from '../functions/case.ts';
import type { Runner } from '../pages/harness.ts';
import { MODULES, versions } from './common.ts';

export async function start(threads: number): Promise<string> {
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = { wasm: `${MODULES}/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm` };
  return `onnxruntime-web ${versions['onnxruntime-web']}`;
}

/** `inputs` are in the model's order; any more are left out. */
export async function sessionRunner(model: Uint8Array, inputs: Values[]) {
  const session = await ort.InferenceSession.create(model, { graphOptimizationLevel: 'all' });
  const tensors = inputs.map(({ dtype, data, shape }) => new ort.Tensor(dtype, data, shape));
  const feeds = Object.fromEntries(session.inputNames.map((name, index) => [name, tensors[index] as ort.Tensor]));
  return {
    run: () => session.run(feeds),
    async read() {
      const results = await session.run(feeds);
      return session.outputNames.map((name) => results[name]?.data as Values['data']);
    },
    dispose: () => session.release(),
  } satisfies Runner;
}
