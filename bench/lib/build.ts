// Builds what the benchmarks run, in folders of their own so that the package's and the tests' builds stay as they are.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { root, run } from '../../scripts/lib/process.mjs';
import { toolchainEnvironment } from '../../scripts/lib/toolchain.mjs';
import { makeInputs, type Workload } from '../workloads.ts';
import { cachePath } from './cli.ts';

// As deep as the presets' own folders, so that a compiler cache serves both.
const buildFolder = (preset: string) => path.join(root, 'build', `bench-${preset}`);

export async function buildTarget(preset: 'native' | 'wasm', target: string): Promise<void> {
  const env = await toolchainEnvironment({ wasm: preset === 'wasm' });
  const settings = ['-DKERNLET_BUILD_BENCHMARKS=ON', '-DKERNLET_BUILD_TESTS=OFF', '--log-level=NOTICE'];
  await run('cmake', ['--preset', preset, '-B', buildFolder(preset), ...settings], { env });
  await run('cmake', ['--build', buildFolder(preset), '--target', target], { env });
}

export const builtFile = (preset: 'native' | 'wasm', file: string): string =>
  path.join(buildFolder(preset), 'bench', file);

export const buildPackage = (): Promise<void> => run('npm', ['run', '--silent', 'build:package']);

/** Writes a workload's inputs for Python to read, and gives their paths. */
export function writeInputs(workload: Workload): string[] {
  mkdirSync(cachePath('inputs'), { recursive: true });
  return makeInputs(workload).map(({ data }, index) => {
    const file = cachePath('inputs', `${workload.name}-${index}.bin`);
    writeFileSync(file, data);
    return file;
  });
}
