// npm run bench: the 19 workloads in headless Chromium, beside the other WebAssembly libraries.
import { formsOf } from './forms.ts';
import { bestOf, compare, paceOf, type Row } from './lib/arena.ts';
import { buildPackage, buildTarget } from './lib/build.ts';
import { workloadAllowance } from './lib/check.ts';
import { buildPages, type Chromium, KERNLET_PAGE, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark, select, selectPeers } from './lib/cli.ts';
import type { Command, Entrant } from './lib/protocol.ts';
import { digits, figures, publish, summary, type Table, times } from './lib/report.ts';
import { efficiency, firstResults } from './lib/sections.ts';
import { tinyConvolution, tinyWorkloads } from './lib/variants.ts';
import { generateModels, installPeers, likeForm, type Peer, peers } from './peers/index.ts';
import { work, type Workload, workloads } from './workloads.ts';

type Ours = Entrant<Workload>;
type Rival = Peer & Entrant<Workload>;

const COLD_STARTS = 5;

function standings(rows: Row<Workload>[], kernlet: Ours, threaded: Ours, rivals: Rival[]): (Table | string)[] {
  // The smallest, which need not be over the fastest peer: a slower one may be compared with the plain form.
  const lead = (row: Row<Workload>) =>
    Math.min(...rivals.map((rival) => bestOf(row, rival) / bestOf(row, kernlet, likeForm(rival, row.workload))));
  const cells = (row: Row<Workload>) => {
    const ours = (tensors: string) => {
      const [call, module] = [bestOf(row, kernlet, tensors), bestOf(row, kernlet, `module ${tensors}`)];
      return digits(call) + (Number.isFinite(module) ? ` (${digits(module)})` : '');
    };
    return {
      Workload: row.workload.name,
      Plain: ours('plain'),
      'With `out`': ours('plain out'),
      Pinned: ours('pinned'),
      [`Pinned, ${threaded.name}`]: digits(bestOf(row, threaded)),
      ...Object.fromEntries(rivals.map((peer) => [peer.name, digits(bestOf(row, peer))])),
      Lead: times(lead(row)),
    };
  };
  const caption = "Milliseconds a call (a module's in brackets), and the smallest lead over any peer, like with like:";
  return [{ caption, rows: rows.map(cells) }, summary('Against the closest peer', figures(rows, lead))];
}

function callCost(rows: Row[], kernlet: Ours): string {
  const range = (form: string) => {
    const microseconds = rows.map((row) => 1000 * bestOf(row, kernlet, form));
    return `${digits(Math.min(...microseconds))} to ${digits(Math.max(...microseconds))} µs`;
  };
  return `A call on tiny tensors takes ${range('pinned')} pinned, with its own \`scope\`, and ${range('plain')} plain.`;
}

async function coldStarts(entrants: Ours[]): Promise<string> {
  const able = entrants.filter((entrant) => entrant.forms(tinyConvolution).length > 0);
  const starts = await firstResults(able, tinyConvolution, COLD_STARTS);
  const list = starts.map(({ name, value }) => `${name} ${digits(value)} ms`).join(', ');
  return `From \`import\` to a tiny convolution's result in a new page (median of ${COLD_STARTS}): ${list}.`;
}

async function measure(chromium: Chromium, options: Options): Promise<void> {
  const { threads, quick } = options;
  const starting = (page: string) => (first?: Command[]) => chromium.open(page, { first });
  const kernlet: Ours = { name: 'Kernlet', start: starting(KERNLET_PAGE), forms: formsOf };
  const rivals = selectPeers(peers, options).map((peer) => ({ ...peer, start: starting(peer.page) }));
  const threaded: Ours = {
    name: `${threads} threads`,
    start: () => chromium.open(KERNLET_PAGE, { threads }),
    forms: () => (threads > 1 ? ['pinned'] : []),
  };

  const chosen = select([...workloads, ...tinyWorkloads], options);
  const listed = chosen.filter((workload) => workloads.includes(workload));
  const tiny = chosen.filter((workload) => tinyWorkloads.includes(workload));
  const rules = { pace: paceOf(quick, threads), allowance: workloadAllowance };
  const limits = { entrant: kernlet, work };
  const { rows, versions } = await compare(listed, [kernlet, threaded, ...rivals], { ...rules, limits });
  const { rows: tinyRows } = await compare(tiny, [kernlet], rules);

  const shown = standings(rows, kernlet, threaded, rivals);
  if (tiny.length > 0) shown.push(callCost(tinyRows, kernlet));
  if (!quick) shown.push(await coldStarts([kernlet, ...rivals]));
  publish('browser', options, {
    versions: [chromium.version, ...versions],
    shown,
    details: [efficiency(rows, kernlet, 'pinned', 'module pinned')],
    rows: [...rows, ...tinyRows],
  });
}

await runBenchmark(
  async () => {
    await buildPackage();
    await buildTarget('wasm', 'kernlet_multiply_add');
    await installPeers();
    await generateModels([...workloads, tinyConvolution]);
  },
  async (options) => {
    await buildPages([KERNLET_PAGE, ...peers.map(({ page }) => page)]);
    await withChromium((chromium) => measure(chromium, options));
  },
);
