// Kernlet on the cases of functions/, with plain tensors: typed arrays go in and come out.
import * as kernlet from 'kernlet';

import { type Case, valuesOf } from '../functions/case.ts';
import { caseOf } from '../functions/index.ts';
import { harness } from './harness.ts';
import { start } from './start.ts';

export default harness({
  start,
  prepare(workload) {
    const chosen = caseOf(workload);
    const inputs = valuesOf(chosen).map(({ data, shape, dtype }) => kernlet.tensor(data, shape, { dtype }));
    const run = () => [chosen.call(inputs as Parameters<Case['call']>[0], kernlet)].flat().map(({ data }) => data);
    return { run, read: run };
  },
});
