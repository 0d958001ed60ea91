// LiteRT.js, on the models of tflite_models.py. Its tensors stay in WebAssembly memory, in NHWC.
import { loadAndCompile, Tensor } from '@litertjs/core';

import { harness } from '../pages/harness.ts';
import { makeInputs, type Workload } from '../workloads.ts';
import { fromChannelsLast, toChannelsLast } from './common.ts';
import { compileOptions, start } from './litert-start.ts';

export default harness<Workload>({
  start,
  async prepare(workload, _form, [file = '']) {
    const inputs = makeInputs(workload);
    const model = await loadAndCompile(file, compileOptions);
    // The converter may reorder the inputs; each is named after its position.
    const tensors = model.getInputDetails().flatMap(({ name }) => {
      const input = inputs[Number(/x(\d)/.exec(name)?.[1])];
      const { data, shape } = toChannelsLast(input ?? { data: new Float32Array(), shape: [0] });
      return new Tensor(data, shape);
    });
    return {
      async run() {
        for (const result of await model.run(tensors)) result.delete();
      },
      read: async () =>
        (await model.run(tensors)).map((result) => {
          const values = fromChannelsLast(result.toTypedArray().slice(), [...result.type.layout.dimensions]);
          result.delete();
          return values;
        }),
      dispose() {
        for (const owned of [...tensors, model]) owned.delete();
      },
    };
  },
});
