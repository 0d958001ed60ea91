// The pinned build tools. Only the programs named here go on PATH: Node, Python and the default C++ compiler stay
// the machine's own.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { ensurePrefix, howToGetConda, isAvailable } from './prefix.mjs';
import { findProgram, outputOf, run, ScriptError } from './process.mjs';

const emscriptenVersion = '4.0.9';
const emscripten = { name: 'emscripten', packages: [`emscripten=${emscriptenVersion}`, 'clang=21'] };
// conda-forge's Emscripten comes with Binaryen 117, which lacks options that its -O3 link passes.
const binaryen = { name: 'binaryen', packages: ['binaryen=121'] };
const json = 'nlohmann_json=3.12';
// No GoogleTest or Google Benchmark here: conda-forge's need a newer libstdc++ than most system compilers link.
const buildTools = {
  name: 'build',
  packages: ['cmake=4.4', 'ninja=1.13', 'xsimd=14.2', json],
  programs: ['cmake', 'ctest', 'ninja'],
};
// A second native compiler, for ThreadSanitizer and the fuzzers, with libraries built for its C++ library.
const clangTools = {
  name: 'clang',
  packages: [
    'clangxx=21',
    'clang-format=21',
    'compiler-rt=21',
    'lld=21',
    'llvm-openmp',
    'gtest=1.18',
    'benchmark=1.9',
    json,
  ],
  programs: ['clang++', 'clang-format'],
};
// clang-tidy 22 skips system headers, which makes it nearly three times as fast as 21.
const linters = {
  name: 'lint',
  packages: ['clang-tools=22', 'clang=22', 'ruff=0.16'],
  programs: ['clang-tidy', 'ruff'],
};

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string} folder
 */
function prependPath(env, folder) {
  env.PATH = [folder, env.PATH].join(path.delimiter);
}

/**
 * Puts a prefix's programs on PATH and gives its folder. Without a conda, the machine's own programs will do.
 * @param {NodeJS.ProcessEnv} env
 * @param {Required<import('./prefix.mjs').Prefix>} prefix
 * @param {string} howToInstall
 */
async function addPrograms(env, prefix, howToInstall) {
  if (isAvailable(prefix)) {
    const folder = await ensurePrefix(prefix);
    prependPath(env, path.join(folder, 'programs'));
    return folder;
  }
  const missing = prefix.programs.filter((program) => !findProgram(program));
  if (missing.length === 0) return undefined;
  throw new ScriptError(
    `Not on PATH: ${missing.join(', ')}. Either:\n- ${howToGetConda} The tools are then installed for you.\n` +
      `- Or install ${howToInstall}.`,
  );
}

/** @param {NodeJS.ProcessEnv} env */
async function addBuildTools(env) {
  const folder = await addPrograms(env, buildTools, 'CMake 3.25 or later and Ninja (apt install cmake ninja-build)');
  if (folder) env.KERNLET_XSIMD_DIR ??= path.join(folder, 'include');
}

/** @param {NodeJS.ProcessEnv} env */
async function addClang(env) {
  const folder = await addPrograms(env, clangTools, 'Clang 21 (apt install clang clang-format lld libomp-dev)');
  if (!folder) return;
  env.KERNLET_CLANG_PREFIX = folder;
  // Archer tells ThreadSanitizer how OpenMP synchronises. conda-forge renames it so that it loads only when named.
  env.KERNLET_ARCHER = path.join(folder, 'lib', 'libarcher.so.bak');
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

const howToGetEmsdk =
  'get emsdk (https://emscripten.org/docs/getting_started/downloads.html) and run\n' +
  `  ./emsdk install ${emscriptenVersion} && ./emsdk activate ${emscriptenVersion} && source ./emsdk_env.sh`;

/**
 * Where conda-forge builds no Emscripten, a conda only reports that it cannot solve. It is still asked first, as the
 * platform may have been added since.
 * @param {unknown} error
 * @returns {never}
 */
function explainPlatform(error) {
  const { platform, arch } = process;
  if (platform === 'darwin' || (platform === 'linux' && arch === 'x64')) throw error;
  throw new ScriptError(
    `${error instanceof Error ? error.message : ''}\n` +
      `conda-forge builds Emscripten for x86-64 Linux and for macOS, not for ${platform} on ${arch}. Either:\n` +
      '- Run `npm pack` on one of those. The tarball works on every platform.\n' +
      `- Or ${howToGetEmsdk}`,
  );
}

/** @param {NodeJS.ProcessEnv} env */
async function addEmscripten(env) {
  env.EMSCRIPTEN_ROOT = activatedEmscripten();
  if (env.EMSCRIPTEN_ROOT) return;
  if (process.platform === 'win32') throw new ScriptError('On Windows, build Kernlet in WSL.');
  if (!isAvailable(emscripten)) {
    throw new ScriptError(
      `The WebAssembly build needs Emscripten ${emscriptenVersion}. Either:\n- ${howToGetConda}\n- Or ${howToGetEmsdk}`,
    );
  }
  const folder = await ensurePrefix(emscripten).catch(explainPlatform);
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

/**
 * An environment with CMake, Ninja and xsimd, and Emscripten unless `wasm` is false. Installs what is missing.
 * @param {{ wasm?: boolean, clang?: boolean, lint?: boolean }} [wanted]
 */
export async function toolchainEnvironment({ wasm = true, clang = false, lint = false } = {}) {
  const env = { ...process.env };
  if (wasm) await addEmscripten(env);
  await addBuildTools(env);
  if (clang || lint) await addClang(env);
  if (lint) await addPrograms(env, linters, 'clang-tidy 22 and ruff');
  return env;
}

/**
 * Configures a CMake preset and builds it.
 * @param {string} preset
 * @param {{ targets?: readonly string[], configure?: readonly string[] }} [options] `configure`: more CMake arguments.
 * @returns {Promise<NodeJS.ProcessEnv>} The environment it was built in.
 */
export async function buildPreset(preset, { targets = [], configure = [] } = {}) {
  const wasm = preset.startsWith('wasm');
  const clang = /^(tsan|fuzz)/.test(preset);
  if (!wasm && !clang && !process.env.CXX && !findProgram('c++', 'g++', 'clang++')) {
    throw new ScriptError('The native build needs a C++20 compiler (apt install g++, or xcode-select --install).');
  }
  const env = await toolchainEnvironment({ wasm, clang });
  await run('cmake', ['--preset', preset, '--log-level=NOTICE', ...configure], { env });
  await run('cmake', ['--build', '--preset', preset, ...targets.flatMap((target) => ['--target', target])], { env });
  return env;
}
