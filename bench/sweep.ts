// npm run bench:sweep: looks for cliffs beside each workload, and at ten times its size, on both targets.
import { enter, type Pace, race, withFresh } from './lib/arena.ts';
import { buildPackage, buildTarget } from './lib/build.ts';
import { buildPages, KERNLET_PAGE, withChromium } from './lib/chromium.ts';
import { type Options, runBenchmark, select, wants } from './lib/cli.ts';
import { nativeKernlet } from './lib/programs.ts';
import type { Contestant, Entrant } from './lib/protocol.ts';
import { digits, mebibytes, publish, times } from './lib/report.ts';
import { neighbours, tenfold, tenfoldBatch, units } from './lib/variants.ts';
import { work, type Workload, workloads } from './workloads.ts';

const WORST_SHOWN = 12;
const LONGER = 10;

const paceFor = (quick: boolean): Pace => ({ rounds: quick ? 2 : 21, batchMs: 10, warmUpMs: 10, pauseMs: 0 });

/** The best milliseconds of each workload, timed in turns, each on its own contestant. */
async function timeAll(entrant: Entrant<Workload>, entries: [Contestant, Workload][], pace: Pace): Promise<number[]> {
  const lanes = [];
  for (const [contestant, workload] of entries) {
    lanes.push(await enter(contestant, entrant, workload, entrant.forms(workload)[0] ?? '', workload.name));
  }
  const timings = await race(lanes, pace);
  return entries.map(([, { name }]) => timings[name]?.best ?? NaN);
}

interface Neighbour {
  base: Workload;
  variant: Workload;
  ms: number;
  baseMs: number;
}

const costOf = ({ base, variant, ms, baseMs }: Neighbour) => ms / units(variant) / (baseMs / units(base));
const costliestFirst = (a: Neighbour, b: Neighbour) => costOf(b) - costOf(a);

async function timeBeside(
  entrant: Entrant<Workload>,
  contestant: Contestant,
  base: Workload,
  variants: Workload[],
  pace: Pace,
) {
  const entries = [base, ...variants].map((workload): [Contestant, Workload] => [contestant, workload]);
  const [baseMs = NaN, ...others] = await timeAll(entrant, entries, pace);
  await contestant.send({ action: 'clear' });
  return variants.map((variant, index): Neighbour => ({ base, variant, ms: others[index] ?? NaN, baseMs }));
}

function cliffs(entrant: Entrant<Workload>, chosen: Workload[], pace: Pace) {
  return withFresh(entrant, async (contestant) => {
    const found: Neighbour[] = [];
    for (const base of chosen) found.push(...(await timeBeside(entrant, contestant, base, neighbours(base), pace)));
    // Of so many shapes, some never meet a quiet moment. Both sides of the worst get more turns, and keep their best.
    const longer = { ...pace, rounds: LONGER * pace.rounds };
    for (const worst of found.sort(costliestFirst).slice(0, WORST_SHOWN)) {
      const [again = worst] = await timeBeside(entrant, contestant, worst.base, [worst.variant], longer);
      worst.ms = Math.min(worst.ms, again.ms);
      worst.baseMs = Math.min(worst.baseMs, again.baseMs);
    }
    return found
      .sort(costliestFirst)
      .map((shape) => ({ name: shape.variant.name, value: costOf(shape), ms: shape.ms, baseMs: shape.baseMs }));
  });
}

/** How much longer it takes to do nothing but copy ten times a workload's bytes. */
function copyScaling(entrant: Entrant<Workload>, base: Workload, pace: Pace): Promise<number> {
  return withFresh(entrant, async (contestant) => {
    const lanes = [];
    for (const [slot, factor] of Object.entries({ small: 1, large: 10 })) {
      await contestant.send({ action: 'limit', slot, form: 'copy', amount: factor * work(base).bytes });
      lanes.push({ contestant, slot });
    }
    const { small, large } = await race(lanes, pace);
    return (large?.best ?? NaN) / (small?.best ?? NaN);
  });
}

/** Each size gets a new process or page, so that its peak memory is its own. */
function scaling(entrant: Entrant<Workload>, base: Workload, pace: Pace) {
  const large = tenfold(base);
  // Whole sides rarely give exactly ten times the work.
  const toTenfold = (10 * units(base)) / units(large);
  async function measure(first: Contestant, second: Contestant, third: Contestant) {
    const entries: [Contestant, Workload][] = [
      [first, base],
      [second, large],
      [third, tenfoldBatch(base)],
    ];
    const [baseMs = NaN, largeMs = NaN, batchMs = NaN] = await timeAll(entrant, entries, { ...pace, warmUpMs: 40 });
    const peakBytes = await second.peakBytes();
    const memory = (toTenfold * peakBytes) / (await first.peakBytes());
    const time = (toTenfold * largeMs) / baseMs;
    return { name: base.name, time, batchTime: batchMs / baseMs, memory, peakBytes, bytes: work(large).bytes };
  }
  return withFresh(entrant, (first) =>
    withFresh(entrant, (second) => withFresh(entrant, (third) => measure(first, second, third))),
  );
}

async function sweep(
  target: string,
  entrant: Entrant<Workload>,
  options: Options,
  versions: string[] = [],
): Promise<void> {
  const [chosen, pace] = [select(workloads, options), paceFor(options.quick)];
  const found = await cliffs(entrant, chosen, pace);
  const scaled = [];
  for (const base of options.quick ? [] : chosen) {
    scaled.push({ ...(await scaling(entrant, base, pace)), copyTime: await copyScaling(entrant, base, pace) });
  }

  const worst = (options.only ? found : found.slice(0, WORST_SHOWN)).map(({ name, value, ms, baseMs }) => ({
    Shape: name,
    ms: digits(ms),
    "The workload's ms": digits(baseMs),
    'Cost per unit': times(value),
  }));
  const grown = scaled.map(({ name, time, batchTime, copyTime, memory, peakBytes, bytes }) => ({
    Workload: name,
    Time: times(time),
    'As a batch': times(batchTime),
    'A bare copy': times(copyTime),
    Memory: times(memory),
    'Peak, MiB': mebibytes(peakBytes),
    'Operands, MiB': mebibytes(bytes),
  }));
  const shown = [
    { caption: `The worst ${worst.length} of ${found.length} neighbouring shapes, ${target}:`, rows: worst },
    { caption: `At ten times the size, ${target}:`, rows: grown },
  ];
  publish(`sweep-${target}`, options, { versions, shown, rows: [] });
}

await runBenchmark(
  async (options) => {
    if (wants(options, 'native')) await buildTarget('native', 'kernlet_contestant');
    if (wants(options, 'wasm')) await buildPackage().then(() => buildPages([KERNLET_PAGE]));
  },
  async (options) => {
    if (wants(options, 'native')) await sweep('native', nativeKernlet('Kernlet'), options);
    if (!wants(options, 'wasm')) return;
    await withChromium((chromium) => {
      const start = () => chromium.open(KERNLET_PAGE, { isolated: true });
      return sweep('wasm', { name: 'Kernlet', start, forms: () => ['pinned'] }, options, [chromium.version]);
    });
  },
);
