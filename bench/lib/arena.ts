// Checks contestants against each other, then times them in turns.
import { setTimeout as sleep } from 'node:timers/promises';

import { ScriptError } from '../../scripts/lib/process.mjs';
import { type Allowance, disagreement } from './check.ts';
import type { Command, Contestant, Entrant, Named } from './protocol.ts';

/** Milliseconds for one call. */
export interface Timing {
  best: number;
  median: number;
}

export interface Row<W extends Named = Named> {
  workload: W;
  /** By `label(entrant, form)`; the limits are under 'multiply-add' and 'copy'. */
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
  ...(quick ? { rounds: 3, batchMs: 8, warmUpMs: 30 } : { rounds: 15, batchMs: 12, warmUpMs: 60 }),
  pauseMs: threads > 1 ? 6 : 0,
});

export const label = (entrant: Named, form: string): string => `${entrant.name}: ${form}`;

/** The best time of an entrant's fastest form, or of the given one; Infinity if it did not run. */
export function bestOf({ times }: Row, entrant: Named, form?: string): number {
  const chosen = Object.entries(times).filter(([key]) =>
    form === undefined ? key.startsWith(label(entrant, '')) : key === label(entrant, form),
  );
  return Math.min(...chosen.map(([, timing]) => timing.best));
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export function preparation<W extends Named>(entrant: Entrant<W>, workload: W, form: string, slot: string): Command {
  return { action: 'prepare', slot, workload, form, files: entrant.files?.(workload, form) ?? [] };
}

export async function enter<W extends Named>(
  contestant: Contestant,
  entrant: Entrant<W>,
  workload: W,
  form: string,
  slot: string,
) {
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
    runners.map(({ lane, samples }) => [lane.slot, { best: Math.min(...samples), median: median(samples) }]),
  );
}

/** Runs `body` on a newly started contestant. */
export async function withFresh<T>(
  entrant: Pick<Entrant<Named>, 'start'>,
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

export interface Rules<W extends Named> {
  pace: Pace;
  allowance(workload: W, entrant: Entrant<W>): Allowance;
  /** The right output. Without it, the first entrant's is taken to be. */
  answer?(workload: W): Float32Array;
  /** Who also times a workload's bare flops and bytes, and how many it has. */
  limits?: { entrant: Entrant<W>; work(workload: W): { flops: number; bytes: number } };
}

async function checkOutputs<W extends Named>(workload: W, lanes: (Lane & { entrant: Entrant<W> })[], rules: Rules<W>) {
  let right = rules.answer && { slot: 'the recorded answer', values: rules.answer(workload) };
  for (const { contestant, slot, entrant } of lanes) {
    const values = await contestant.output(slot);
    right ??= { slot, values };
    const fault = disagreement(right.values, values, rules.allowance(workload, entrant));
    if (fault) throw new ScriptError(`${workload.name}: "${right.slot}" and "${slot}" disagree: ${fault}.`);
  }
}

/** Checks and times every form of every entrant on each workload. */
export async function compare<W extends Named>(workloads: W[], entrants: Entrant<W>[], rules: Rules<W>) {
  const running = new Map<Entrant<W>, Contestant>();
  async function started(entrant: Entrant<W>): Promise<Contestant> {
    const contestant = running.get(entrant) ?? (await entrant.start());
    running.set(entrant, contestant);
    return contestant;
  }

  const rows: Row<W>[] = [];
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
      await checkOutputs(workload, entered, rules);

      const lanes: Lane[] = entered;
      if (rules.limits) {
        const { flops, bytes } = rules.limits.work(workload);
        const contestant = await started(rules.limits.entrant);
        for (const [form, amount] of [
          ['multiply-add', flops],
          ['copy', bytes],
        ] as const) {
          if (amount === 0) continue;
          await contestant.send({ action: 'limit', slot: form, form, amount });
          lanes.push({ contestant, slot: form });
        }
      }
      rows.push({ workload, times: await race(lanes, rules.pace) });
      for (const contestant of running.values()) await contestant.send({ action: 'clear' });
    }
  } finally {
    await Promise.all([...running.values()].map((contestant) => contestant.close()));
  }
  return { rows, versions: [...new Set([...running.values()].flatMap(({ version }) => version ?? []))] };
}
