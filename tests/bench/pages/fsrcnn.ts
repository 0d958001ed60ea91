// The FSRCNN of docs/recipes.md as a contestant. Its weights are loaded once; the picture is copied in and out.
import { tensor } from 'kernlet';

import { fsrcnn } from '../../examples/fsrcnn.ts';
import { loadWeights } from '../../examples/weights.ts';
import { FSRCNN_WEIGHTS } from '../lib/fsrcnn.ts';
import type { Operand } from '../workloads.ts';
import { harness } from './harness.ts';
import { library } from './kernlet.ts';

export default harness({
  ...library,
  async prepare(_workload, _form, inputs) {
    const weights = loadWeights(await (await fetch(FSRCNN_WEIGHTS)).arrayBuffer());
    const [{ data, shape }] = inputs as [Operand];
    const picture = tensor(data, shape);
    const run = () => fsrcnn(weights, picture);
    return { run, read: () => [run().data] };
  },
});
