// npm run bench:functions: the tensor functions on a million elements, beside onnxruntime-web in Chromium.
import { cases } from './functions/index.ts';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildPackage } from './lib/build.ts';
import type { Allowance } from './lib/check.ts';
import { buildPages, type Chromium, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark, select } from './lib/cli.ts';
import type { Entrant, Named } from './lib/protocol.ts';
import { digits, figures, publish, summary, times } from './lib/report.ts';
import { installPeers } from './peers/index.ts';

const [OUR_PAGE, PEER_PAGE] = ['pages/function', 'peers/onnxruntime-function'];

function allowance({ name }: Named): Allowance {
  // onnxruntime truncates where PyTorch rounds.
  if (name.includes('uint8')) return { absolute: 1 };
  // Two equal values may be ranked either way, and ONNX floors a quotient that has been rounded.
  return { absolute: 1e-4, relative: 1e-4, ofLargest: 1e-7, strays: /^(topk|div-floor)/.test(name) ? 1e-3 : 0 };
}

async function measure(chromium: Chromium, options: Options): Promise<void> {
  const entrant = (name: string, page: string): Entrant<Named> => ({
    name,
    start: () => chromium.open(page),
    forms: () => ['plain'],
  });
  const [kernlet, peer] = [entrant('Kernlet', OUR_PAGE), entrant('onnxruntime-web', PEER_PAGE)];
  const chosen = select(cases, options).map(({ name }) => ({ name }));
  // Many are within a few percent of the peer, and need more rounds to tell.
  const pace = { ...paceOf(options.quick), ...(!options.quick && { rounds: 25 }) };
  const { rows, versions } = await compare(chosen, [kernlet, peer], { pace, allowance });

  const lead = (row: Row) => bestOf(row, peer) / bestOf(row, kernlet);
  const cells = (row: Row) => ({
    Function: row.workload.name,
    Kernlet: digits(bestOf(row, kernlet)),
    [peer.name]: digits(bestOf(row, peer)),
    Lead: times(lead(row)),
  });
  publish('functions', options, {
    versions: [chromium.version, ...versions],
    shown: [summary(`Against ${peer.name}`, figures(rows, lead))],
    details: [{ caption: 'Milliseconds a call:', rows: rows.map(cells) }],
    rows,
  });
}

await runBenchmark(
  async () => {
    await buildPackage();
    await installPeers();
  },
  async (options) => {
    await buildPages([OUR_PAGE, PEER_PAGE]);
    await withChromium((chromium) => measure(chromium, options));
  },
);
