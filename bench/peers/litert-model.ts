// LiteRT.js on the models of models/tflite.py. Typed arrays go in and come out, in NHWC; reordering is not timed.
import { loadAndCompile, Tensor } from '@litertjs/core';

import type { Model } from '../models/list.ts';
import { harness } from '../pages/harness.ts';
import { modelRunner } from '../pages/model-runner.ts';
import { fromChannelsLast, toChannelsLast } from './common.ts';
import { compileOptions, start } from './litert-start.ts';

export default harness<Model>({
  start,
  prepare: ({ input }, _form, files) =>
    modelRunner(
      files,
      async (bytes, data) => {
        const model = await loadAndCompile(bytes, compileOptions);
        const shape = [...(model.getInputDetails()[0]?.shape ?? [])];
        async function run() {
          const fed = new Tensor(data, shape);
          const results = await model.run([fed]);
          const copies = results.map((result) => ({
            data: result.toTypedArray(),
            shape: [...result.type.layout.dimensions],
          }));
          for (const owned of [fed, ...results]) owned.delete();
          return copies;
        }
        return {
          run,
          read: async () => (await run()).map((result) => fromChannelsLast(result.data, result.shape)),
          dispose: () => model.delete(),
        };
      },
      (data) => toChannelsLast({ data, shape: input }).data as Float32Array<ArrayBuffer>,
    ),
});
