// npm run bench: the package in headless Chromium, beside the other WebAssembly libraries.
import type { Form } from './calls.ts';
import { bestOf, compare, enter, label, type Pace, paceOf, type Row, withFresh } from './lib/arena.ts';
import { buildPackage, buildTarget } from './lib/build.ts';
import { buildPages, type Chromium, KERNLET_PAGE, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark, select } from './lib/cli.ts';
import { FSRCNN_PAGE, fsrcnnModel } from './lib/fsrcnn.ts';
import type { Command, Entrant } from './lib/protocol.ts';
import { digits, every, geometricMean, mebibytes, onAverage, publish, times } from './lib/report.ts';
import { coldStarts, efficiency, figures, isTiny, type Section } from './lib/sections.ts';
import { copiesOf, threadScaling } from './lib/threads.ts';
import { batchOfOne, named, tinyConvolution, tinyWorkloads } from './lib/variants.ts';
import { generateModels, installPeers, likeForm, onnxRuntime, type Peer, peers, tensorFlowJs } from './peers/index.ts';
import { work, type Workload, workloads } from './workloads.ts';

type Rival = Peer & Entrant;

const COLD_STARTS = 21;
const WARM_UPS = 5;

const formsOf = ({ op }: Workload): Form[] =>
  op === 'convTranspose2d' ? ['plain', 'pinned', 'module plain', 'module pinned'] : ['plain', 'pinned'];

function standings(rows: Row[], kernlet: Entrant, rivals: Rival[]) {
  const pairs = (row: Row) =>
    rivals.map((rival) => {
      const [form, ms] = [likeForm(rival, row.workload), bestOf(row, rival)];
      return { rival, form, ms, ratio: ms / bestOf(row, kernlet, form) };
    });
  // They differ where a slower peer's like form is the plain one, which has the copies.
  const fastest = (row: Row) => pairs(row).reduce((best, pair) => (pair.ms < best.ms ? pair : best));
  const closest = (row: Row) => pairs(row).reduce((worst, pair) => (pair.ratio < worst.ratio ? pair : worst));
  const leads = figures(rows, (row) => fastest(row).ratio);
  const smallestLeads = figures(rows, (row) => closest(row).ratio);
  const cells: Record<string, string>[] = rows.map((row) => {
    const { rival, form, ratio } = fastest(row);
    const ours = (tensors: string) => {
      const [call, module] = [bestOf(row, kernlet, tensors), bestOf(row, kernlet, `module ${tensors}`)];
      return digits(call) + (Number.isFinite(module) ? ` (${digits(module)})` : '');
    };
    return {
      Workload: row.workload.name,
      'Kernlet plain': ours('plain'),
      'Kernlet pinned': ours('pinned'),
      ...Object.fromEntries(rivals.map((peer) => [peer.name, digits(bestOf(row, peer))])),
      'Over the fastest': times(ratio),
      'Form and peer': `${form}, ${rival.name}`,
      'Smallest lead': times(closest(row).ratio),
    };
  });
  cells.push({
    Workload: 'geometric mean',
    'Over the fastest': times(geometricMean(leads)),
    'Smallest lead': times(geometricMean(smallestLeads)),
  });
  const caption = "Milliseconds a call (a module's in brackets), and a peer's time over Kernlet's like form:";
  const targets = [
    ...every('Against every peer, every workload', smallestLeads, { min: 1 }),
    ...onAverage('Against the fastest peer', leads, 3),
  ];
  return { table: { caption, rows: cells }, targets, leads };
}

/** What plain tensors pay, beside the same copies with no library, and the lead that those copies alone would have. */
function copyCost(rows: Row[], kernlet: Entrant, rivals: Rival[]): Section {
  const copying = rivals.find(({ name }) => name === onnxRuntime.name);
  const cells = (row: Row) => {
    const prefix = row.workload.op === 'convTranspose2d' ? 'module ' : '';
    const copies = row.times.transfer?.best ?? NaN;
    return {
      Workload: row.workload.name,
      Plain: digits(bestOf(row, kernlet, `${prefix}plain`)),
      Pinned: digits(bestOf(row, kernlet, `${prefix}pinned`)),
      'Copies alone': digits(copies),
      [`${onnxRuntime.name} over the copies`]: times(copying ? bestOf(row, copying) / copies : NaN),
    };
  };
  const caption =
    "Milliseconds (a convolution's as a module) beside one copy in and one out, which cap a plain call's lead:";
  return { table: { caption, rows: rows.map(cells) }, targets: [] };
}

function callCost(rows: Row[], kernlet: Entrant): Section {
  const microseconds = (row: Row, form: string) => 1000 * bestOf(row, kernlet, form);
  const cells = (row: Row) => ({
    Workload: row.workload.name,
    Pinned: digits(microseconds(row, 'pinned')),
    Plain: digits(microseconds(row, 'plain')),
  });
  const pinned = figures(rows, (row) => microseconds(row, 'pinned'));
  return {
    table: {
      caption: 'Microseconds for a call on tiny tensors; the pinned one includes its own `scope`:',
      rows: rows.map(cells),
    },
    targets: every('A call on a tiny pinned tensor', pinned, { max: 10 }, (value) => `${digits(value)} µs`),
  };
}

/** The workload in a page that has run nothing else, and the time lost until a call comes near `steady`. */
function warmUp(isolated: Entrant, workload: Workload, steady: number) {
  return withFresh(isolated, async (page) => {
    const { slot } = await enter(page, isolated, workload, 'pinned', workload.name);
    const calls = (await page.send({ action: 'trace', slot, calls: Math.max(5, Math.ceil(60 / steady)) })) as number[];
    const settled = calls.findIndex((ms) => ms <= 1.5 * steady);
    const lost = calls.slice(0, settled < 0 ? undefined : settled).reduce((sum, ms) => sum + ms - steady, 0);
    return { calls, settled, lost, peakBytes: await page.peakBytes() };
  });
}

async function firstCalls(rows: Row[], kernlet: Entrant, isolated: Entrant): Promise<Section> {
  const cells = [];
  const delays = [];
  for (const row of rows) {
    const { workload } = row;
    // Single calls are compared with a usual batch, not with the luckiest.
    const steady = row.times[label(kernlet, 'pinned')]?.median ?? NaN;
    // One page would not tell the baseline compiler from a busy moment on the host.
    const pages = [];
    while (pages.length < WARM_UPS) pages.push(await warmUp(isolated, workload, steady));
    const usual = pages.sort((a, b) => a.lost - b.lost)[WARM_UPS >> 1];
    if (!usual) throw new Error('No page was opened.');
    const { calls, settled, lost, peakBytes } = usual;
    delays.push({ name: workload.name, value: lost });
    cells.push({
      Workload: workload.name,
      ...Object.fromEntries(calls.slice(0, 3).map((ms, index) => [`Call ${index + 1}`, digits(ms)])),
      Steady: digits(steady),
      'Calls to get within 1.5×': settled < 0 ? '–' : String(settled + 1),
      'Their extra time': digits(lost),
      'Heap, MiB': mebibytes(peakBytes),
      'Operands, MiB': mebibytes(work(workload).bytes),
    });
  }
  return {
    table: {
      caption: `The first pinned calls in a new page (the median page of ${WARM_UPS}), in milliseconds, and its peak memory:`,
      rows: cells,
    },
    targets: every('Time lost to warming up', delays, { max: 50 }, (value) => `${digits(value)} ms`),
  };
}

async function firstResults(kernlet: Entrant, rivals: Rival[]): Promise<Section> {
  const able = rivals.filter((rival) => rival.forms(tinyConvolution).length > 0);
  const { rows, firstResultMs } = await coldStarts(
    [kernlet, ...able],
    () => [tinyConvolution, named('deconv-unet')],
    COLD_STARTS,
  );
  const shares = able
    .filter(({ name }) => name === tensorFlowJs.name)
    .map((rival) => ({ name: 'Kernlet', value: firstResultMs(kernlet) / firstResultMs(rival) }));
  return {
    table: {
      caption: `From \`import\` to a tiny convolution in a new page (median of ${COLD_STARTS}), and WebAssembly memory:`,
      rows,
    },
    targets: every("Time to the first result, over TensorFlow.js's", shares, { max: 0.5 }),
  };
}

async function wholeModels(chromium: Chromium, models: Workload[], pace: Pace): Promise<Section & { rows: Row[] }> {
  const kernlet: Entrant = { name: 'Kernlet', start: () => chromium.open(FSRCNN_PAGE), forms: () => ['plain'] };
  const rival: Entrant = { ...onnxRuntime, start: () => chromium.open(onnxRuntime.page) };
  const { rows } = await compare(models, [kernlet, rival], pace);
  const lead = (row: Row) => bestOf(row, rival) / bestOf(row, kernlet);
  const cells = (row: Row) => ({
    Workload: row.workload.name,
    Kernlet: digits(bestOf(row, kernlet)),
    [rival.name]: digits(bestOf(row, rival)),
    Lead: times(lead(row)),
  });
  const caption = "The [recipes'](recipes.md) FSRCNN, 240p to 720p, in milliseconds with the copies in and out:";
  return {
    rows,
    table: { caption, rows: rows.map(cells) },
    targets: every(`A whole model against ${rival.name}`, figures(rows, lead), { min: 1 }),
  };
}

async function measure(chromium: Chromium, options: Options): Promise<void> {
  const { threads = 2, quick } = options;
  const starting = (page: string) => (first?: Command[]) => chromium.open(page, { first });
  const kernlet: Entrant = { name: 'Kernlet', start: starting(KERNLET_PAGE), forms: formsOf, transfers: true };
  const rivals = peers.map((peer) => ({ ...peer, start: starting(peer.page) }));
  const threaded: Entrant = {
    name: `${threads} threads`,
    start: () => chromium.open(KERNLET_PAGE, { threads }),
    forms: () => (threads > 1 ? ['pinned'] : []),
  };
  const ours: [Entrant, Entrant, Entrant] = [kernlet, threaded, copiesOf(kernlet, 'pinned', threads)];

  const chosen = select([...workloads, batchOfOne, ...tinyWorkloads, fsrcnnModel], options);
  const listed = chosen.filter((workload) => workloads.includes(workload));
  const models = chosen.filter((workload) => workload === fsrcnnModel);
  const derived = chosen.filter((workload) => ![...listed, ...models].includes(workload));
  const pace = paceOf(quick, threads);
  const { rows, versions } = await compare(listed, [...ours, ...rivals], pace, kernlet);
  const { rows: extras } = await compare(derived, ours, pace);
  const endToEnd = await wholeModels(chromium, models, pace);

  const { leads, ...main } = standings(rows, kernlet, rivals);
  const sections = [
    main,
    endToEnd,
    efficiency(rows, kernlet, 'pinned', 'module pinned'),
    copyCost(rows, kernlet, rivals),
    callCost(extras.filter(isTiny), kernlet),
  ];
  if (threads > 1) sections.push(threadScaling([...rows, ...extras], ours, 'pinned'));
  if (!quick) {
    const isolated = { ...kernlet, start: () => chromium.open(KERNLET_PAGE, { isolated: true }) };
    sections.push(await firstCalls(rows, kernlet, isolated), await firstResults(kernlet, rivals));
  }
  publish('browser', options, {
    versions: [chromium.version, ...versions],
    tables: sections.map(({ table }) => table),
    targets: sections.flatMap(({ targets }) => targets),
    chart: { 'the fastest peer, like with like': leads },
    raw: [...rows, ...extras, ...endToEnd.rows],
  });
}

await runBenchmark(
  async () => {
    await buildPackage();
    await buildTarget('wasm', 'kernlet_multiply_add');
    await installPeers();
    await generateModels([...workloads, tinyConvolution, fsrcnnModel]);
    await buildPages([KERNLET_PAGE, FSRCNN_PAGE, ...peers.map(({ page }) => page)]);
  },
  (options) => withChromium((chromium) => measure(chromium, options)),
);
