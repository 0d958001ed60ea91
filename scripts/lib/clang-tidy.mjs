// Runs clang-tidy once on each C++ file, with the flags that it is built with.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { outputOf, root, run, ScriptError } from './process.mjs';

/** @typedef {{ file: string, command: string, directory: string }} Compilation */

/**
 * @param {string} preset
 * @param {NodeJS.ProcessEnv} env
 */
async function compilationsOf(preset, env) {
  await run('cmake', ['--preset', preset, '--log-level=NOTICE'], { env });
  /** @type {unknown} */
  const database = JSON.parse(readFileSync(path.join(root, 'build', preset, 'compile_commands.json'), 'utf8'));
  return /** @type {Compilation[]} */ (database);
}

/**
 * Rewrites an em++ command as the clang++ command behind it, less its precompiled header, which is another Clang's.
 * @param {string} command
 * @param {string} emscriptenFlags
 */
function withoutEmscripten(command, emscriptenFlags) {
  return command
    .replace(/^.*?em\+\+"? /, () => `clang++ --no-default-config ${emscriptenFlags} `)
    .replace(/ -s[A-Z_]+(=\S+)?| -mllvm \S+| -Xclang -include-pch -Xclang ("[^"]*"|\S+)/g, '');
}

/**
 * @param {readonly string[]} files From the top of the checkout.
 * @param {NodeJS.ProcessEnv} env
 */
export async function clangTidy(files, env) {
  const emscriptenFlags = outputOf('em++', ['--cflags', '-fwasm-exceptions'], env)?.trim() ?? '';
  // The pinned Clang finds GoogleTest and the rest in its own prefix without a flag. clang-tidy has another prefix.
  const libraries = env.KERNLET_CLANG_PREFIX ? ` -isystem "${path.join(env.KERNLET_CLANG_PREFIX, 'include')}"` : '';
  const native = (await compilationsOf('tidy', env)).map((entry) => ({ ...entry, command: entry.command + libraries }));
  const wasm = (await compilationsOf('wasm-threads', env)).map((entry) => ({
    ...entry,
    command: withoutEmscripten(entry.command, emscriptenFlags),
  }));
  // The last entry for a file wins: the native one, and of a kernel's, the widest instruction set.
  const byFile = new Map([...wasm, ...native].map((entry) => [path.relative(root, entry.file), entry]));
  const folder = path.join(root, 'build', 'tidy', 'database');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, 'compile_commands.json'), JSON.stringify([...byFile.values()]));

  // For a file that no preset builds, clang-tidy borrows a neighbour's flags.
  const queue = [...files];
  /** @type {string[]} */
  const failed = [];
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const checked = file;
      await run('clang-tidy', ['--quiet', '-p', folder, checked], { env }).catch(() => failed.push(checked));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failed.length > 0) throw new ScriptError(`clang-tidy has findings in ${failed.join(', ')}`);
}
