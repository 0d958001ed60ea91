// Kernlet on a model's ONNX file: a typed array goes in, and a new one comes out.
import { loadOnnx, tensor } from 'kernlet';

import type { Model } from '../models/list.ts';
import { harness } from './harness.ts';
import { modelRunner } from './model-runner.ts';
import { start } from './start.ts';

export default harness<Model>({
  start,
  prepare: ({ input: shape }, _form, files) =>
    modelRunner(files, (bytes, input) => {
      const model = loadOnnx(bytes);
      const feeds = Object.fromEntries(model.inputs.map(({ name }) => [name, tensor(input, shape)]));
      const run = () => Object.values(model.run(feeds)).map(({ data }) => data);
      return { run, read: run, dispose: () => model.dispose() };
    }),
});
