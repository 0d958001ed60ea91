// Answers the commands of lib/protocol.ts for a JavaScript library, in a page or in Node.
import type { Command } from '../lib/protocol.ts';
import { makeInputs, type Operand, type Workload } from '../workloads.ts';

export interface Runner {
  /** One call, which also frees its results. A promise is awaited. */
  run(): unknown;
  /** One call's results, in PyTorch's layout. */
  read(): ArrayLike<number | bigint>[] | Promise<ArrayLike<number | bigint>[]>;
  dispose?(): unknown;
}

export interface Library {
  /** Resolves to the version, if the report should name it. */
  start(threads: number): Promise<string | undefined>;
  prepare(workload: Workload, form: string, inputs: Operand[], files: string[]): Runner | Promise<Runner>;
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

function transfer(bytesIn: number, bytesOut: number): () => unknown {
  const [input, heap] = [new Uint8Array(bytesIn).fill(1), new Uint8Array(bytesIn + bytesOut).fill(1)];
  return () => {
    heap.set(input);
    return heap.slice(bytesIn);
  };
}

const post = (url: string, floats: Float32Array<ArrayBuffer>): Promise<unknown> =>
  fetch(url, { method: 'POST', body: new Blob([floats]) });

export function harness(library: Library, save = post): (command: Command) => Promise<unknown> {
  const slots = new Map<string, Runner>();
  const inputs = new Map<string, Operand[]>();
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
        const operands = inputs.get(workload.name) ?? makeInputs(workload);
        inputs.set(workload.name, operands);
        slots.set(slot, await library.prepare(workload, form, operands, files));
        break;
      }
      case 'limit':
        if (!library.limit) throw new Error('This contestant does not measure limits.');
        slots.set(command.slot, { run: await library.limit(command.form, command.amount), read: () => [] });
        break;
      case 'transfer':
        slots.set(command.slot, { run: transfer(command.bytesIn, command.bytesOut), read: () => [] });
        break;
      case 'save':
        await save(command.to, asFloats(await runnerOf(command).read()));
        break;
      case 'time':
        return time(runnerOf(command), command.calls);
      case 'trace': {
        const each = [];
        while (each.length < command.calls) each.push(await time(runnerOf(command), 1));
        return each;
      }
      case 'clear':
        for (const runner of slots.values()) await runner.dispose?.();
        slots.clear();
        inputs.clear();
    }
    return undefined;
  };
}
