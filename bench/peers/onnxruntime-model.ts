// onnxruntime-web on a model's ONNX file.
import type { Model } from '../models/list.ts';
import { harness } from '../pages/harness.ts';
import { modelRunner } from '../pages/model-runner.ts';
import { Graph } from './onnx-graph.ts';
import { sessionRunner, start } from './onnxruntime-session.ts';

export default harness<Model>({
  async start(threads) {
    const version = await start(threads);
    // It fetches and compiles its WebAssembly for its first session, which must not count as loading the model.
    const [graph, one] = [new Graph(), { dtype: 'float32' as const, data: Float32Array.of(1), shape: [1] }];
    await (await sessionRunner(graph.encode([one], [graph.op('Identity', ['x0'])], 17), [one])).dispose();
    return version;
  },
  prepare: ({ input: shape }, _form, files) =>
    modelRunner(files, (bytes, data) => sessionRunner(bytes, [{ dtype: 'float32', data, shape }])),
});
