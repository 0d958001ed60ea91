// npm run bench:native: the 19 workloads in C++ beside PyTorch and TensorFlow, each in a process of its own.
import { referencePython } from '../scripts/lib/references.mjs';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildTarget, writeInputs } from './lib/build.ts';
import { workloadAllowance } from './lib/check.ts';
import { type Options, runBenchmark, select, selectPeers } from './lib/cli.ts';
import { nativeKernlet, startPython } from './lib/programs.ts';
import type { Entrant } from './lib/protocol.ts';
import { digits, figures, publish, summary, times } from './lib/report.ts';
import { efficiency } from './lib/sections.ts';
import { gradientWorkloads } from './lib/variants.ts';
import { work, type Workload, workloads } from './workloads.ts';

const peer = (name: string, reference: string, forms: Entrant<Workload>['forms']): Entrant<Workload> => ({
  name,
  forms,
  files: writeInputs,
  start: (first) => startPython(reference, `${reference}_contestant.py`, 1, first),
});

const kernlet = nativeKernlet('Kernlet');
const torch = peer('PyTorch', 'torch', ({ op }) => {
  if (op === 'quantizedConcat') return [];
  return op === 'poissonNllLoss' ? ['NCHW'] : ['NCHW', 'channels_last'];
});
const tensorflow = peer('TensorFlow', 'tensorflow', ({ op }) => (op === 'quantizedConcat' ? ['eager'] : []));

const ours = (row: Row) => bestOf(row, kernlet, 'function');
const sameLayoutLead = (row: Row) => Math.min(bestOf(row, torch, 'NCHW'), bestOf(row, tensorflow)) / ours(row);
const lead = (row: Row) => Math.min(bestOf(row, torch), bestOf(row, tensorflow)) / ours(row);

/** The operators, or with --gradients their backward passes. */
async function measure(options: Options): Promise<void> {
  const { gradients, threads } = options;
  const threaded = { ...nativeKernlet(`${threads} threads`, threads), forms: () => (threads > 1 ? ['function'] : []) };
  const { rows, versions } = await compare(
    select<Workload>(gradients ? gradientWorkloads : workloads, options),
    [kernlet, threaded, ...selectPeers([torch, tensorflow], options)],
    {
      pace: paceOf(options.quick, threads),
      allowance: workloadAllowance,
      ...(!gradients && { limits: { entrant: kernlet, work } }),
    },
  );

  const cells = (row: Row) => ({
    Workload: row.workload.name,
    Kernlet: digits(ours(row)),
    'As a module': digits(bestOf(row, kernlet, 'module')),
    [threaded.name]: digits(bestOf(row, threaded)),
    'PyTorch NCHW': digits(bestOf(row, torch, 'NCHW')),
    channels_last: digits(bestOf(row, torch, 'channels_last')),
    TensorFlow: digits(bestOf(row, tensorflow)),
    Lead: times(lead(row)),
  });
  const table = { caption: "Milliseconds a call, and the lead over the peer's better layout:", rows: rows.map(cells) };
  const means = [
    summary('Against the better layout', figures(rows, lead)),
    summary("In Kernlet's own layout", figures(rows, sameLayoutLead)),
  ].join(' ');
  if (gradients) {
    publish('native-gradients', options, { versions, shown: [means], details: [table], rows });
    return;
  }
  const details = [efficiency(rows, kernlet, 'function', 'module')];
  publish('native', options, { versions, shown: [table, means], details, rows });
}

await runBenchmark(async () => {
  await buildTarget('native', 'kernlet_contestant');
  for (const reference of ['torch', 'tensorflow']) await referencePython(reference);
}, measure);
