// onnxruntime-web, on the models of onnx-models.ts. Its interface copies tensors in and out.
import * as ort from 'onnxruntime-web/wasm';

import { harness } from '../pages/harness.ts';
import { count, type Operand } from '../workloads.ts';
import { MODULES, versions } from './common.ts';

export default harness({
  async start(threads) {
    ort.env.wasm.numThreads = threads;
    ort.env.wasm.wasmPaths = { wasm: `${MODULES}/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm` };
    return `onnxruntime-web ${versions['onnxruntime-web']}`;
  },
  async prepare(workload, form, inputs, [model = '']) {
    const session = await ort.InferenceSession.create(model, { graphOptimizationLevel: 'all' });
    const tensorOf = ({ data, shape }: Operand) =>
      data instanceof Uint8Array ? new ort.Tensor(data, shape) : new ort.Tensor(data, shape);
    const fed = inputs.slice(0, session.inputNames.length);
    const feeds = Object.fromEntries(fed.map((input, index) => [session.inputNames[index], tensorOf(input)]));
    return {
      run: () => session.run(feeds),
      async read() {
        const results = await session.run(feeds);
        return session.outputNames.map((name) => {
          const data = results[name]?.data as Float32Array | BigInt64Array;
          if (form !== 'MaxPool' || data instanceof Float32Array || !('input' in workload)) return data;
          // MaxPool counts its indices from the start of the whole tensor. It is not charged for the conversion.
          const plane = BigInt(count(workload.input.slice(2)));
          return data.map((index) => index % plane);
        });
      },
      dispose: () => session.release(),
    };
  },
});
