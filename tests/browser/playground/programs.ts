import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../../scripts/lib/process.mjs';
import { buildPreset } from '../../../scripts/lib/toolchain.mjs';

export const run = (command: string, args: string[], options: { env?: NodeJS.ProcessEnv; cwd?: string } = {}) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', ...options });

/** Builds a file against the native library, and gives the program's path. */
export async function compileCpp(source: string) {
  const env = await buildPreset('native', { targets: ['kernlet'] });
  const cache = readFileSync(path.join(root, 'build/native/CMakeCache.txt'), 'utf8');
  const cached = (name: string) => new RegExp(`^${name}:\\w+=(?!.*NOTFOUND)(.+)$`, 'm').exec(cache)?.[1];
  const program = source.replace(/\.cpp$/, '');
  const flags = ['-std=c++20', '-Wall', '-Werror', '-pthread', ...(cached('OpenMP_CXX_FLAGS')?.split(' ') ?? [])];
  const library = ['-I', path.join(root, 'core/include'), path.join(root, 'build/native/core/libkernlet.a')];
  run(cached('CMAKE_CXX_COMPILER'), [...flags, source, ...library, '-o', program], { env });
  return program;
}
