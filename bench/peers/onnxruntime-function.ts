// onnxruntime-web on the cases of functions/.
import { valuesOf } from '../functions/case.ts';
import { caseOf } from '../functions/index.ts';
import { harness } from '../pages/harness.ts';
import { Graph } from './onnx-graph.ts';
import { sessionRunner, start } from './onnxruntime-session.ts';

export default harness({
  start,
  prepare(workload) {
    const [chosen, graph] = [caseOf(workload), new Graph()];
    const [inputs, outputs] = [valuesOf(chosen), chosen.onnx(graph, ['x0', 'x1', 'x2'])];
    return sessionRunner(graph.encode(inputs, [outputs].flat(), 21), inputs);
  },
});
