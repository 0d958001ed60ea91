// Loading a model and running it once, in a page or a process that has done nothing else.
import { median, preparation, withFresh } from '../lib/arena.ts';
import type { Entrant } from '../lib/protocol.ts';
import { digits, mebibytes } from '../lib/report.ts';
import type { Model } from './list.ts';

function coldStart(entrant: Entrant<Model>, model: Model, form: string) {
  return withFresh(entrant, async (contestant) => {
    const loadMs = (await contestant.send(preparation(entrant, model, form, form))) as number;
    const runMs = (await contestant.send({ action: 'time', slot: form, calls: 1 })) as number;
    // A runtime may lay its memory out anew after it has seen one run.
    await contestant.send({ action: 'time', slot: form, calls: 1 });
    return { ms: loadMs + runMs, peakBytes: await contestant.peakBytes() };
  });
}

/** Cells of a table, by entrant: the median milliseconds, and in brackets the peak memory in MiB. */
export async function coldStarts(
  entrants: Entrant<Model>[],
  model: Model,
  repeats: number,
): Promise<Record<string, string>> {
  const starts = entrants.map((entrant) => ({ entrant, samples: [] as { ms: number; peakBytes: number }[] }));
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const { entrant, samples } of starts) {
      for (const form of entrant.forms(model)) samples.push(await coldStart(entrant, model, form));
    }
  }
  return Object.fromEntries(
    starts.map(({ entrant, samples }) => {
      const [ms, bytes] = [median(samples.map(({ ms }) => ms)), median(samples.map(({ peakBytes }) => peakBytes))];
      return [entrant.name, samples.length > 0 ? `${digits(ms)} (${mebibytes(bytes)})` : '–'];
    }),
  );
}
