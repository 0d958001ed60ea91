// onnxruntime-web, on the models of onnx-models.ts.
import { fetchBytes } from '../lib/bytes.ts';
import { harness } from '../pages/harness.ts';
import { count, makeInputs, type Workload } from '../workloads.ts';
import { sessionRunner, start } from './onnxruntime-session.ts';

export default harness<Workload>({
  start,
  async prepare(workload, form, [model = '']) {
    const dtype = workload.op === 'quantizedConcat' ? 'uint8' : 'float32';
    const runner = await sessionRunner(
      await fetchBytes(model),
      makeInputs(workload).map((input) => ({ ...input, dtype })),
    );
    if (form !== 'MaxPool' || !('input' in workload)) return runner;
    // MaxPool counts its indices from the start of the whole tensor. It is not charged for the conversion.
    const plane = BigInt(count(workload.input.slice(2)));
    const read = async () =>
      (await runner.read()).map((data) => (data instanceof BigInt64Array ? data.map((index) => index % plane) : data));
    return { ...runner, read };
  },
});
