// npm run bench:models: whole models, in Chromium and natively, beside the runtimes that one would otherwise use.
import { readFileSync } from 'node:fs';
import path from 'node:path';

import { root } from '../scripts/lib/process.mjs';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildPackage, buildTarget } from './lib/build.ts';
import { npyFloats } from './lib/bytes.ts';
import { buildPages, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark, select, selectPeers, wants } from './lib/cli.ts';
import type { Entrant, Named } from './lib/protocol.ts';
import { digits, figures, geometricMean, publish, type Table, times } from './lib/report.ts';
import { coldStarts } from './models/cold-start.ts';
import { inChromium, natively, PAGES, type Runtime } from './models/entrants.ts';
import { fileOf, generate } from './models/generate.ts';
import { type Model, models } from './models/list.ts';

const [ROUNDS, COLD_STARTS] = [7, 3];

const nameOn = (threads: number, { name }: Named) => ({ name: threads > 1 ? `${name}, ${threads} threads` : name });
const on = (threads: number, runtime: Runtime): Entrant<Model> => ({
  ...runtime,
  ...nameOn(threads, runtime),
  start: () => runtime.start(threads),
});

function standings(rows: Row[], kernlet: Runtime, peers: Runtime[], threads: number): Table {
  const counts = [...new Set([1, threads])];
  const ms = (row: Row, runtime: Runtime, count: number) => bestOf(row, nameOn(count, runtime));
  const lead = (peer: Runtime, count: number) => (row: Row) => ms(row, peer, count) / ms(row, kernlet, count);
  const fastestLead = (count: number) => (row: Row) => Math.min(...peers.map((peer) => lead(peer, count)(row)));
  /** One thread's figure, and in brackets that of several. */
  const both = (figure: (count: number) => string) =>
    figure(1) === '–' || counts.length === 1 ? figure(1) : `${figure(1)} (${figure(threads)})`;
  const leads = [
    ...peers.map((peer) => ({ heading: `Over ${peer.name}`, of: (count: number) => lead(peer, count) })),
    { heading: 'Over the faster', of: fastestLead },
  ];

  const cells = rows.map((row) => ({
    Model: row.workload.name,
    ...Object.fromEntries(
      [kernlet, ...peers].map((runtime) => [runtime.name, both((count) => digits(ms(row, runtime, count)))]),
    ),
    ...Object.fromEntries(leads.map(({ heading, of }) => [heading, both((count) => times(of(count)(row)))])),
  }));
  const means = Object.fromEntries(
    leads.map(({ heading, of }) => [heading, both((count) => times(geometricMean(figures(rows, of(count)))))]),
  );
  return {
    caption: `Milliseconds a run, and Kernlet's lead, on one thread${threads > 1 ? ` (on ${threads})` : ''}:`,
    rows: [...cells, { Model: 'geometric mean', ...means }],
  };
}

async function measure(
  name: string,
  [kernlet, ...others]: [Runtime, ...Runtime[]],
  options: Options,
  host: string[] = [],
) {
  const { threads, quick } = options;
  const [chosen, peers] = [select(models, options), selectPeers(others, options)];
  const entrants = [...new Set([1, threads])].flatMap((count) =>
    [kernlet, ...peers].map((runtime) => on(count, runtime)),
  );
  const { rows, versions } = await compare(chosen, entrants, {
    pace: { ...paceOf(quick, threads), ...(!quick && { rounds: ROUNDS, warmUpMs: 200 }) },
    allowance: ({ tolerance }) => ({ ofLargest: tolerance }),
    answer: (model) => npyFloats(readFileSync(path.join(root, fileOf(model, 'output.npy')))),
  });

  const loaders = [kernlet, ...peers].filter(({ hasNoFile }) => !hasNoFile).map((runtime) => on(1, runtime));
  const starts = [];
  for (const model of chosen)
    starts.push({ Model: model.name, ...(await coldStarts(loaders, model, quick ? 1 : COLD_STARTS)) });
  const loading = {
    caption: 'Milliseconds to load the model and run it once (and peak memory, in MiB):',
    rows: starts,
  };
  publish(name, options, {
    versions: [...host, ...versions],
    shown: [standings(rows, kernlet, peers, threads), loading],
    rows,
  });
}

await runBenchmark(
  async (options) => {
    if (wants(options, 'wasm')) await buildPackage();
    if (wants(options, 'native')) await buildTarget('native', 'kernlet_contestant');
    await generate({ tflite: wants(options, 'wasm') });
  },
  async (options) => {
    if (wants(options, 'wasm')) {
      await buildPages(Object.values(PAGES));
      await withChromium((chromium) => measure('models-browser', inChromium(chromium), options, [chromium.version]));
    }
    if (wants(options, 'native')) await measure('models-native', natively, options);
  },
);
