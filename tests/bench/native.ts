// npm run bench:native: the C++ library beside PyTorch and TensorFlow, each in a process of its own, taking turns.
import { fileURLToPath } from 'node:url';

import { referencePython } from '../../scripts/lib/references.mjs';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildTarget, writeInputs } from './lib/build.ts';
import { type Options, runBenchmark, select } from './lib/cli.ts';
import { nativeKernlet, startProgram } from './lib/programs.ts';
import type { Entrant } from './lib/protocol.ts';
import { digits, every, geometricMean, onAverage, publish, times } from './lib/report.ts';
import { coldStarts, efficiency, figures, isTiny } from './lib/sections.ts';
import { copiesOf, threadScaling } from './lib/threads.ts';
import { batchOfOne, gradientWorkloads, named, tinyConcat, tinyConvolution, tinyWorkloads } from './lib/variants.ts';
import { type Workload, workloads } from './workloads.ts';

const kernlet = nativeKernlet('Kernlet');

function pythonPeers(threads: number) {
  const peer = (name: string, reference: string, forms: Entrant['forms']): Entrant => {
    const script = fileURLToPath(new URL(`peers/${reference}_contestant.py`, import.meta.url));
    const start: Entrant['start'] = async (first) =>
      startProgram(await referencePython(reference), ['-s', script], threads, first);
    return { name, forms, files: writeInputs, start };
  };
  const torch = peer('PyTorch', 'torch', ({ op }) => {
    if (op === 'quantizedConcat') return [];
    return op === 'poissonNllLoss' ? ['NCHW'] : ['NCHW', 'channels_last'];
  });
  const tensorflow = peer('TensorFlow', 'tensorflow', ({ op }) => (op === 'quantizedConcat' ? ['eager'] : []));
  return {
    torch,
    tensorflow,
    /** In the layout that Kernlet has. */
    sameLayoutMs: (row: Row) => Math.min(bestOf(row, torch, 'NCHW'), bestOf(row, tensorflow)),
    anyLayoutMs: (row: Row) => Math.min(bestOf(row, torch), bestOf(row, tensorflow)),
  };
}

/** The operators, or with --gradients their backward passes. */
async function oneThread(options: Options): Promise<void> {
  const { torch, tensorflow, sameLayoutMs, anyLayoutMs } = pythonPeers(1);
  const entrants = [kernlet, torch, tensorflow];
  const chosen = select(options.gradients ? gradientWorkloads : workloads, options);
  const { rows, versions } = await compare(
    chosen,
    entrants,
    paceOf(options.quick),
    options.gradients ? undefined : kernlet,
  );

  const ours = (row: Row) => bestOf(row, kernlet, 'function');
  const sameLayout = figures(rows, (row) => sameLayoutMs(row) / ours(row));
  const anyLayout = figures(rows, (row) => anyLayoutMs(row) / ours(row));
  const cells: Record<string, string>[] = rows.map((row) => ({
    Workload: row.workload.name,
    Kernlet: digits(ours(row)),
    'As a module': digits(bestOf(row, kernlet, 'module')),
    'PyTorch NCHW': digits(bestOf(row, torch, 'NCHW')),
    channels_last: digits(bestOf(row, torch, 'channels_last')),
    TensorFlow: digits(bestOf(row, tensorflow)),
    'Same layout': times(sameLayoutMs(row) / ours(row)),
    'Best layout': times(anyLayoutMs(row) / ours(row)),
  }));
  cells.push({
    Workload: 'geometric mean',
    'Same layout': times(geometricMean(sameLayout)),
    'Best layout': times(geometricMean(anyLayout)),
  });
  const tables = [{ caption: "Milliseconds a call, and the peer's time over Kernlet's:", rows: cells }];
  if (options.gradients) {
    const targets = onAverage("Against PyTorch's backward in NCHW", sameLayout, 1.5);
    publish('native-gradients', options, { versions, tables, targets, raw: rows });
    return;
  }

  const limits = efficiency(rows, kernlet, 'function', 'module');
  tables.push(limits.table);
  if (!options.quick && !options.only) {
    const choose = (entrant: Entrant): [Workload, Workload] =>
      entrant === tensorflow ? [tinyConcat, named('qconcat-skip')] : [tinyConvolution, named('deconv-unet')];
    const { rows: starts } = await coldStarts(entrants, choose, 1);
    tables.push({ caption: "From a new process (the peers' include Python):", rows: starts });
  }
  const targets = [
    ...every('Against PyTorch in NCHW or TensorFlow, every workload', sameLayout, { min: 1.1 }),
    ...onAverage('Against PyTorch in NCHW or TensorFlow', sameLayout, 4),
    ...every('Against the better layout, every workload', anyLayout, { min: 0.85 }),
    ...onAverage('Against the better layout', anyLayout, 2.5),
    ...limits.targets,
  ];
  const chart = { 'PyTorch in NCHW, or TensorFlow': sameLayout, 'the better of NCHW and channels_last': anyLayout };
  publish('native', options, { versions, tables, targets, chart, raw: rows });
}

async function severalThreads(options: Options, threads: number): Promise<void> {
  const { torch, tensorflow, sameLayoutMs, anyLayoutMs } = pythonPeers(threads);
  const forms = () => ['function'];
  const ours: [Entrant, Entrant, Entrant] = [
    { ...kernlet, forms },
    { ...nativeKernlet(`${threads} threads`, threads), forms },
    copiesOf(kernlet, 'function', threads),
  ];
  const chosen = select(options.gradients ? gradientWorkloads : [...workloads, batchOfOne, ...tinyWorkloads], options);
  const { rows, versions } = await compare(chosen, [...ours, torch, tensorflow], paceOf(options.quick, threads));

  const over = (peerMs: (row: Row) => number) => (row: Row) => peerMs(row) / bestOf(row, ours[1]);
  const { table, targets } = threadScaling(rows, ours, 'function', (row) => ({
    [`Peer on ${threads}`]: digits(sameLayoutMs(row)),
    [`channels_last on ${threads}`]: digits(bestOf(row, torch, 'channels_last')),
    'Same layout': times(over(sameLayoutMs)(row)),
    'Best layout': times(over(anyLayoutMs)(row)),
  }));
  const main = rows.filter((row) => !isTiny(row) && row.workload !== batchOfOne);
  table.rows.push({
    Workload: `geometric mean of ${main.length}`,
    'Same layout': times(geometricMean(figures(main, over(sameLayoutMs)))),
    'Best layout': times(geometricMean(figures(main, over(anyLayoutMs)))),
  });
  publish(options.gradients ? 'native-gradients-threads' : 'native-threads', options, {
    versions,
    tables: [table],
    targets,
    raw: rows,
  });
}

await runBenchmark(
  async () => {
    await buildTarget('native', 'kernlet_contestant');
    for (const reference of ['torch', 'tensorflow']) await referencePython(reference);
  },
  (options) => ((options.threads ?? 1) > 1 ? severalThreads(options, options.threads ?? 1) : oneThread(options)),
);
