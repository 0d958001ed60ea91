// Checks contestants against each other, then times them in turns.
import { setTimeout as sleep } from 'node:timers/promises';

import { ScriptError } from '../../../scripts/lib/process.mjs';
import { count, work, type Workload } from '../workloads.ts';
import { disagreement } from './check.ts';
import type { Command, Contestant, Entrant } from './protocol.ts';

/** Milliseconds for one call. */
export interface Timing {
  best: number;
  median: number;
  /** In each round that it took part in. */
  rounds: number[];
}

export interface Row {
  workload: Workload;
  /** By `label(entrant, form)`; the limits are under 'multiply-add', 'copy' and 'transfer'. */
  times: Record<string, Timing>;
}

export interface Pace {
  rounds: number;
  batchMs: number;
  warmUpMs: number;
  /** Lets the previous turn's threads fall asleep. */
  pauseMs: number;
}

export interface Lane {
  contestant: Contestant;
  slot: string;
}

export const paceOf = (quick: boolean, threads = 1): Pace => ({
  ...(quick ? { rounds: 3, batchMs: 8, warmUpMs: 30 } : { rounds: 41, batchMs: 15, warmUpMs: 60 }),
  pauseMs: threads > 1 ? 6 : 0,
});

export const label = (entrant: Entrant, form: string): string => `${entrant.name}: ${form}`;

/** The best time of an entrant's fastest form, or of the given one; Infinity if it did not run. */
export function bestOf({ times }: Row, entrant: Entrant, form?: string): number {
  const chosen = Object.entries(times).filter(([key]) =>
    form === undefined ? key.startsWith(label(entrant, '')) : key === label(entrant, form),
  );
  return Math.min(...chosen.map(([, timing]) => timing.best));
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export function preparation(entrant: Entrant, workload: Workload, form: string, slot: string): Command {
  return { action: 'prepare', slot, workload, form, files: entrant.files?.(workload, form) ?? [] };
}

export async function enter(contestant: Contestant, entrant: Entrant, workload: Workload, form: string, slot: string) {
  await contestant.send(preparation(entrant, workload, form, slot));
  return { contestant, slot };
}

const SLOW_LANE_MS = 1400;

/** Each round gives every lane one batch of calls, so that the machine's moods fall on all alike. */
export async function race(lanes: Lane[], pace: Pace): Promise<Record<string, Timing>> {
  const time = async ({ contestant, slot }: Lane, calls: number) =>
    ((await contestant.send({ action: 'time', slot, calls })) as number) / calls;

  const runners = [];
  for (const lane of lanes) {
    let calls = 1;
    for (let spent = 0; spent < pace.warmUpMs;) {
      const each = await time(lane, calls);
      spent += each * calls;
      calls = Math.min(Math.ceil(pace.batchMs / each), 10 * calls);
    }
    runners.push({ lane, calls, samples: [] as number[] });
  }
  for (let round = 0; round < pace.rounds; round++) {
    for (const { lane, calls, samples } of round % 2 ? runners.toReversed() : runners) {
      if (round >= 3 && round * calls * Math.min(...samples) > SLOW_LANE_MS) continue;
      if (pace.pauseMs > 0) await sleep(pace.pauseMs);
      samples.push(await time(lane, calls));
    }
  }
  return Object.fromEntries(
    runners.map(({ lane, samples }) => [
      lane.slot,
      { best: Math.min(...samples), median: median(samples), rounds: samples },
    ]),
  );
}

/** Runs `body` on a newly started contestant. */
export async function withFresh<T>(
  entrant: Entrant,
  body: (contestant: Contestant) => Promise<T>,
  first?: Command[],
): Promise<T> {
  const contestant = await entrant.start(first);
  try {
    return await body(contestant);
  } finally {
    await contestant.close();
  }
}

async function checkOutputs(workload: Workload, lanes: (Lane & { entrant: Entrant })[]): Promise<void> {
  let first: { slot: string; values: Float32Array } | undefined;
  for (const { contestant, slot, entrant } of lanes) {
    const values = await contestant.output(slot);
    first ??= { slot, values };
    const fault = first.values === values ? '' : disagreement(workload, first.values, values, entrant.codeError);
    if (fault) throw new ScriptError(`${workload.name}: "${first.slot}" and "${slot}" disagree: ${fault}.`);
  }
}

/** Times every form of every entrant on each workload. `limits` also times the workload's bare flops and bytes. */
export async function compare(workloads: Workload[], entrants: Entrant[], pace: Pace, limits?: Entrant) {
  const running = new Map<Entrant, Contestant>();
  async function started(entrant: Entrant): Promise<Contestant> {
    const contestant = running.get(entrant) ?? (await entrant.start());
    running.set(entrant, contestant);
    return contestant;
  }

  const rows: Row[] = [];
  try {
    for (const workload of workloads) {
      process.stderr.write(`${workload.name} `);
      const entered = [];
      for (const entrant of entrants) {
        for (const form of entrant.forms(workload)) {
          const lane = await enter(await started(entrant), entrant, workload, form, label(entrant, form));
          entered.push({ ...lane, entrant });
        }
      }
      await checkOutputs(workload, entered);

      const lanes: Lane[] = entered;
      const { flops, bytes, resultBytes } = work(workload);
      for (const form of ['multiply-add', 'copy'] as const) {
        const amount = form === 'copy' ? bytes : flops;
        if (!limits || amount === 0) continue;
        const contestant = await started(limits);
        await contestant.send({ action: 'limit', slot: form, form, amount });
        lanes.push({ contestant, slot: form });
      }
      if (limits?.transfers) {
        const contestant = await started(limits);
        // A convolution is compared as a module, which holds its weight.
        const bytesIn = workload.op === 'convTranspose2d' ? 4 * count(workload.input) : bytes - resultBytes;
        await contestant.send({ action: 'transfer', slot: 'transfer', bytesIn, bytesOut: resultBytes });
        lanes.push({ contestant, slot: 'transfer' });
      }
      rows.push({ workload, times: await race(lanes, pace) });
      for (const contestant of running.values()) await contestant.send({ action: 'clear' });
    }
  } finally {
    await Promise.all([...running.values()].map((contestant) => contestant.close()));
  }
  return { rows, versions: [...new Set([...running.values()].flatMap(({ version }) => version ?? []))] };
}
