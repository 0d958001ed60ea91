// Contestants that are programs of their own, spoken to in lines of JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';

import { root, ScriptError } from '../../scripts/lib/process.mjs';
import { referencePython } from '../../scripts/lib/references.mjs';
import type { Workload } from '../workloads.ts';
import { builtFile } from './build.ts';
import { cachePath } from './cli.ts';
import type { Command, Contestant, Entrant } from './protocol.ts';

const settings = {
  // Freed memory stays in the process. Otherwise every large result is fresh pages, which can halve PyTorch's speed.
  MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
  MALLOC_TRIM_THRESHOLD_: String(2 ** 31),
  // Idle threads would spin through the next contestant's turn: PyTorch's for 200 ms, and Kernlet's for several.
  KMP_BLOCKTIME: '2',
  GOMP_SPINCOUNT: '50000',
  TF_CPP_MIN_LOG_LEVEL: '3',
};

export const asFloats = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

export async function startProgram(
  program: string,
  args: string[],
  threads = 1,
  first: Command[] = [],
): Promise<Contestant> {
  const began = performance.now();
  const child = spawn(program, args, { env: { ...process.env, ...settings } });
  let log = '';
  child.stderr.on('data', (chunk) => (log += String(chunk)));
  child.stdin.on('error', (error) => (log += error.message));
  const closed = once(child, 'close').catch((error: unknown) => (log += String(error)));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function send(command: Command): Promise<unknown> {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    const line = await lines.next();
    if (!line.done) return JSON.parse(line.value);
    await closed;
    throw new ScriptError(`${program} stopped (${child.signalCode ?? 'exit'}) at ${JSON.stringify(command)}\n${log}`);
  }

  const version = (await send({ action: 'start', threads })) as string | null;
  for (const command of first) await send(command);
  return {
    version: version ?? undefined,
    startMs: performance.now() - began,
    send,
    async output(slot) {
      const to = cachePath(`output-${String(child.pid)}.bin`);
      await send({ action: 'save', slot, to });
      return asFloats(await readFile(to).finally(() => rm(to)));
    },
    async peakBytes() {
      const status = await readFile(`/proc/${String(child.pid)}/status`, 'utf8').catch(() => '');
      return 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]);
    },
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}

/** A script of bench/peers, run by one of the references' Pythons. */
export async function startPython(reference: string, script: string, threads: number, first?: Command[]) {
  const file = path.join(root, 'bench', 'peers', script);
  return startProgram(await referencePython(reference), ['-s', file], threads, first);
}

export const nativeKernlet = (name: string, threads = 1): Entrant<Workload> => ({
  name,
  start: (first) => startProgram(builtFile('native', 'kernlet_contestant'), [], threads, first),
  forms: ({ op, backward }) => (op === 'convTranspose2d' && !backward ? ['function', 'module'] : ['function']),
});
