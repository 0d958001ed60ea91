// The options that all the benchmarks share.
import path from 'node:path';
import { parseArgs } from 'node:util';

import { main, root, ScriptError } from '../../../scripts/lib/process.mjs';
import type { Workload } from '../workloads.ts';

/** Where inputs, models, pages and results go. */
export const cachePath = (...parts: string[]): string => path.join(root, 'build', 'bench', ...parts);

const usage = `Options:
  --only <text>    only the workloads whose name contains the text; several may be separated by commas
  --quick          fewer and shorter rounds, and no cold starts
  --prepare        build, install and generate what is needed, then stop
  --no-build       time what is already built
  --threads <n>    bench and bench:native: how many threads to compare with one
  --gradients      bench:native: the backward passes instead
  --target <name>  bench:sweep: native or wasm alone`;

function parse() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean', default: false }] as const;
  try {
    const options = {
      only: text,
      threads: text,
      target: text,
      gradients: flag,
      quick: flag,
      prepare: flag,
      'no-build': flag,
    };
    const { values } = parseArgs({ options });
    const threads = values.threads === undefined ? undefined : Number(values.threads);
    if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1)) {
      throw new Error(`--threads takes a whole number of at least 1, not "${values.threads ?? ''}".`);
    }
    return { ...values, threads };
  } catch (error) {
    throw new ScriptError(`${(error as Error).message}\n\n${usage}`);
  }
}

export type Options = ReturnType<typeof parse>;

export function select(workloads: Workload[], { only = '' }: Options): Workload[] {
  const chosen = workloads.filter(({ name }) => only.split(',').some((part) => name.includes(part)));
  if (chosen.length > 0) return chosen;
  throw new ScriptError(`No workload matches "${only}". There are: ${workloads.map(({ name }) => name).join(', ')}.`);
}

export function runBenchmark(build: (options: Options) => Promise<unknown>, body: (options: Options) => Promise<void>) {
  return main(async () => {
    const options = parse();
    if (!options['no-build']) await build(options);
    if (!options.prepare) await body(options);
  });
}
