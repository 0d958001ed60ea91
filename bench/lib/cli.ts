// The options that all the benchmarks share.
import path from 'node:path';
import { parseArgs } from 'node:util';

import { main, root, ScriptError } from '../../scripts/lib/process.mjs';
import type { Named } from './protocol.ts';

/** Where inputs, pages and partial results go. */
export const cachePath = (...parts: string[]): string => path.join(root, 'build', 'bench', ...parts);

const usage = `Options:
  --only <text>    only the workloads whose name contains the text; several may be separated by commas
  --peers <text>   likewise for the other libraries; "none" leaves them all out
  --quick          fewer and shorter rounds, and at most one cold start
  --prepare        build, install and generate what is needed, then stop
  --no-build       time what --prepare has left
  --threads <n>    how many threads to time beside one; 2 unless given, and 1 for none
  --gradients      bench:native: the backward passes instead
  --target <name>  bench:models and bench:sweep: native or wasm alone`;

function parse() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean', default: false }] as const;
  try {
    const options = {
      only: text,
      peers: text,
      threads: text,
      target: text,
      gradients: flag,
      quick: flag,
      prepare: flag,
      'no-build': flag,
    };
    const { values } = parseArgs({ options });
    const threads = Number(values.threads ?? 2);
    if (!(Number.isInteger(threads) && threads >= 1)) {
      throw new Error(`--threads takes a whole number of at least 1, not "${values.threads ?? ''}".`);
    }
    if (![undefined, 'native', 'wasm'].includes(values.target)) {
      throw new Error(`--target takes native or wasm, not "${values.target ?? ''}".`);
    }
    return { ...values, threads };
  } catch (error) {
    throw new ScriptError(`${(error as Error).message}\n\n${usage}`);
  }
}

export type Options = ReturnType<typeof parse>;

export function select<W extends Named>(workloads: W[], { only = '' }: Options): W[] {
  const chosen = workloads.filter(({ name }) => only.split(',').some((part) => name.includes(part)));
  if (chosen.length > 0) return chosen;
  throw new ScriptError(`No workload matches "${only}". There are: ${workloads.map(({ name }) => name).join(', ')}.`);
}

export const selectPeers = <P extends Named>(peers: P[], options: Options): P[] =>
  peers.filter(({ name }) =>
    (options.peers ?? '').split(',').some((part) => name.toLowerCase().includes(part.toLowerCase())),
  );

export const wants = ({ target }: Options, name: 'native' | 'wasm'): boolean => (target ?? name) === name;

export function runBenchmark(build: (options: Options) => Promise<unknown>, body: (options: Options) => Promise<void>) {
  return main(async () => {
    const options = parse();
    if (!options['no-build']) await build(options);
    if (!options.prepare) await body(options);
  });
}
