// npm run bench:node: the package in Node, beside the naive reference compiled to scalar WebAssembly.
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildPackage, buildTarget, builtFile } from './lib/build.ts';
import { workloadAllowance } from './lib/check.ts';
import { runBenchmark, select } from './lib/cli.ts';
import { startProgram } from './lib/programs.ts';
import type { Contestant, Entrant } from './lib/protocol.ts';
import { digits, figures, geometricMean, publish, times } from './lib/report.ts';
import { harness } from './pages/harness.ts';
import { type Workload, workloads } from './workloads.ts';

async function startHere(): Promise<Contestant> {
  // Imported late, because dist/ may only just have been built.
  const { library } = await import('./pages/kernlet.ts');
  let saved = new Float32Array();
  const send = harness(library, (_to, floats) => Promise.resolve((saved = floats)));
  const began = performance.now();
  await send({ action: 'start', threads: 1 });
  return {
    version: `Node ${process.versions.node}`,
    startMs: performance.now() - began,
    send,
    output: (slot) => send({ action: 'save', slot, to: '' }).then(() => saved),
    peakBytes: () => Promise.resolve(1024 * process.resourceUsage().maxRSS),
    close: () => Promise.resolve(),
  };
}

const kernlet: Entrant<Workload> = { name: 'Kernlet', start: startHere, forms: () => ['plain', 'pinned'] };
const reference: Entrant<Workload> = {
  name: 'Reference',
  // One long loop would stay in V8's baseline compiler, and flatter us.
  start: () => startProgram(process.execPath, ['--no-liftoff', builtFile('wasm', 'kernlet_contestant.cjs')]),
  forms: () => ['reference'],
};

await runBenchmark(
  async () => {
    await buildPackage();
    await buildTarget('wasm', 'kernlet_contestant');
  },
  async (options) => {
    const rules = { pace: paceOf(options.quick), allowance: workloadAllowance };
    const { rows, versions } = await compare(select(workloads, options), [kernlet, reference], rules);
    const speedUp = (row: Row) => bestOf(row, reference) / bestOf(row, kernlet, 'pinned');
    const speedUps = figures(rows, speedUp);
    const cells: Record<string, string>[] = rows.map((row) => ({
      Workload: row.workload.name,
      'Kernlet plain': digits(bestOf(row, kernlet, 'plain')),
      'Kernlet pinned': digits(bestOf(row, kernlet, 'pinned')),
      Reference: digits(bestOf(row, reference)),
      'Speed-up': times(speedUp(row)),
    }));
    cells.push({ Workload: 'geometric mean', 'Speed-up': times(geometricMean(speedUps)) });
    const shown = [{ caption: 'Milliseconds a call, and the pinned speed-up over scalar WebAssembly:', rows: cells }];
    publish('node', options, { versions, shown, rows });
  },
);
