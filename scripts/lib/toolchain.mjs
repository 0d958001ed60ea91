// The pinned build tools. Only the programs named here go on PATH: Node, Python and the native compiler stay the
// machine's own.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { ensurePrefix, howToGetConda, isAvailable } from './prefix.mjs';
import { findProgram, outputOf, run, ScriptError } from './process.mjs';

const emscriptenVersion = '4.0.9';
const emscripten = { name: 'emscripten', packages: [`emscripten=${emscriptenVersion}`, 'clang=21'] };
// conda-forge's Emscripten comes with Binaryen 117, which lacks options that its -O3 link passes.
const binaryen = { name: 'binaryen', packages: ['binaryen=121'] };
// No GoogleTest or Google Benchmark: conda-forge's need a newer libstdc++ than most system compilers link.
const buildTools = {
  name: 'build',
  packages: ['cmake=4.4', 'ninja=1.13', 'xsimd=14.2', 'nlohmann_json=3.12'],
  programs: ['cmake', 'ctest', 'ninja'],
};
const linters = {
  name: 'lint',
  packages: ['clang-tools=21', 'clang=21', 'ruff=0.16'],
  programs: ['clang-format', 'clang-tidy', 'ruff'],
};

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string} folder
 */
function prependPath(env, folder) {
  env.PATH = [folder, env.PATH].join(path.delimiter);
}

/** @param {NodeJS.ProcessEnv} env */
async function addBuildTools(env) {
  if (isAvailable(buildTools)) {
    const folder = await ensurePrefix(buildTools);
    prependPath(env, path.join(folder, 'programs'));
    env.KERNLET_XSIMD_DIR ??= path.join(folder, 'include');
  } else if (!findProgram('cmake') || !findProgram('ninja')) {
    throw new ScriptError(
      'The build needs CMake 3.25 or later and Ninja (apt install cmake ninja-build, or brew install cmake ninja).\n' +
        `Or have every tool installed for you: ${howToGetConda}`,
    );
  }
}

/** The folder of the activated emsdk's Emscripten, if there is one that can build Kernlet. */
function activatedEmscripten() {
  const emcc = process.env.EMSDK ? findProgram('emcc') : undefined;
  if (!emcc) return undefined;
  const version = outputOf(emcc, ['-dumpversion'])?.trim() ?? 'unknown';
  const usable = parseInt(version) >= parseInt(emscriptenVersion);
  if (version !== emscriptenVersion) {
    const action = usable ? 'Using' : 'Not using';
    console.error(`${action} the activated Emscripten ${version}; Kernlet is tested with ${emscriptenVersion}.`);
  }
  return usable ? path.dirname(realpathSync(emcc)) : undefined;
}

/** @param {NodeJS.ProcessEnv} env */
async function addEmscripten(env) {
  env.EMSCRIPTEN_ROOT = activatedEmscripten();
  if (env.EMSCRIPTEN_ROOT) return;
  if (!isAvailable(emscripten)) {
    throw new ScriptError(
      `The WebAssembly build needs Emscripten ${emscriptenVersion}. Either:\n- ${howToGetConda}\n` +
        '- Or get emsdk (https://emscripten.org/docs/getting_started/downloads.html) and run\n' +
        `  ./emsdk install ${emscriptenVersion} && ./emsdk activate ${emscriptenVersion} && source ./emsdk_env.sh`,
    );
  }
  const folder = await ensurePrefix(emscripten);
  env.EMSCRIPTEN_ROOT = path.join(folder, 'lib', `emscripten-${emscriptenVersion}`);
  prependPath(env, env.EMSCRIPTEN_ROOT);
  env.EMSDK_PYTHON = path.join(folder, 'bin', 'python3');
  env.EM_CONFIG = path.join(env.EMSCRIPTEN_ROOT, '.emscripten');
  env.EM_CACHE = path.join(env.EMSCRIPTEN_ROOT, 'cache');
  env.EM_LLVM_ROOT = path.join(folder, 'bin');
  env.EM_NODE_JS = path.join(folder, 'bin', 'node');
  env.EM_BINARYEN_ROOT = await ensurePrefix(binaryen);
  env.EMCC_CFLAGS = `${env.EMCC_CFLAGS ?? ''} -Wno-version-check`.trim();
}

/** @param {NodeJS.ProcessEnv} env */
async function addLinters(env) {
  if (isAvailable(linters)) {
    prependPath(env, path.join(await ensurePrefix(linters), 'programs'));
  } else if (!linters.programs.every((program) => findProgram(program))) {
    throw new ScriptError(`Linting needs clang-format 21, clang-tidy 21 and ruff on PATH.\nOr: ${howToGetConda}`);
  }
}

/**
 * An environment with CMake, Ninja and xsimd, and Emscripten unless `wasm` is false. Installs what is missing.
 * @param {{ wasm?: boolean, lint?: boolean }} [wanted]
 */
export async function toolchainEnvironment({ wasm = true, lint = false } = {}) {
  const env = { ...process.env };
  if (wasm) await addEmscripten(env);
  await addBuildTools(env);
  if (lint) await addLinters(env);
  return env;
}

/**
 * Configures a CMake preset and builds it in build/<preset>.
 * @param {string} preset
 * @param {{ targets?: readonly string[], configure?: readonly string[] }} [options] `configure`: more CMake arguments.
 * @returns {Promise<NodeJS.ProcessEnv>} The environment it was built in.
 */
export async function buildPreset(preset, { targets = [], configure = [] } = {}) {
  const wasm = preset.startsWith('wasm');
  if (!wasm && !process.env.CXX && !findProgram('c++', 'g++', 'clang++')) {
    throw new ScriptError('The native build needs a C++20 compiler (apt install g++, or xcode-select --install).');
  }
  const env = await toolchainEnvironment({ wasm });
  await run('cmake', ['--preset', preset, '--log-level=NOTICE', ...configure], { env });
  await run('cmake', ['--build', `build/${preset}`, ...targets.flatMap((target) => ['--target', target])], { env });
  return env;
}
