// Answers the commands of lib/protocol.ts for a JavaScript library, in a page or in Node.
import type { Command, Named } from '../lib/protocol.ts';

export interface Runner {
  /** How long the library took to load a model, once its file had been fetched. */
  loadMs?: number;
  /** One call, which also frees its results. A promise is awaited. */
  run(): unknown;
  /** One call's results, in PyTorch's layout. */
  read(): ArrayLike<number | bigint>[] | Promise<ArrayLike<number | bigint>[]>;
  dispose?(): unknown;
}

export interface Library<W> {
  /** Resolves to the version, if the report should name it. */
  start(threads: number): Promise<string | undefined>;
  prepare(workload: W, form: string, files: string[]): Runner | Promise<Runner>;
  limit?(form: 'multiply-add' | 'copy', amount: number): Promise<() => void>;
}

function asFloats(results: ArrayLike<number | bigint>[]): Float32Array<ArrayBuffer> {
  const floats = new Float32Array(results.reduce((sum, { length }) => sum + length, 0));
  let next = 0;
  for (const result of results) {
    for (let index = 0; index < result.length; index++) floats[next++] = Number(result[index]);
  }
  return floats;
}

async function time(runner: Runner, calls: number): Promise<number> {
  const began = performance.now();
  for (let done = 0; done < calls; done++) {
    const pending = runner.run();
    if (pending instanceof Promise) await pending;
  }
  return performance.now() - began;
}

const post = (url: string, floats: Float32Array<ArrayBuffer>): Promise<unknown> =>
  fetch(url, { method: 'POST', body: new Blob([floats]) });

export function harness<W extends Named>(library: Library<W>, save = post): (command: Command<W>) => Promise<unknown> {
  const slots = new Map<string, Runner>();
  function runnerOf({ slot }: { slot: string }): Runner {
    const runner = slots.get(slot);
    if (!runner) throw new Error(`"${slot}" was not prepared.`);
    return runner;
  }

  return async (command) => {
    switch (command.action) {
      case 'start':
        return library.start(command.threads);
      case 'prepare': {
        const { slot, workload, form, files } = command;
        slots.set(slot, await library.prepare(workload, form, files));
        return runnerOf(command).loadMs;
      }
      case 'limit':
        if (!library.limit) throw new Error('This contestant does not measure limits.');
        slots.set(command.slot, { run: await library.limit(command.form, command.amount), read: () => [] });
        break;
      case 'save':
        await save(command.to, asFloats(await runnerOf(command).read()));
        break;
      case 'time':
        return time(runnerOf(command), command.calls);
      case 'clear':
        for (const runner of slots.values()) await runner.dispose?.();
        slots.clear();
    }
    return undefined;
  };
}
