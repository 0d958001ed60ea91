// Uses Kernlet from a CMake project outside the checkout, in every way a user can.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { root } from '../../scripts/lib/process.mjs';
import { toolchainEnvironment } from '../../scripts/lib/toolchain.mjs';
import { manualBlocks } from '../package/manual-blocks.mjs';

const env = await toolchainEnvironment({ wasm: false, clang: true });
const scratch = fs.mkdtempSync(path.join(tmpdir(), 'kernlet consumer '));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

const project = path.join(scratch, 'project');
fs.cpSync(path.join(root, 'tests/cmake/consumer'), project, { recursive: true });
fs.cpSync(path.join(root, 'examples/resnet18.cpp'), path.join(project, 'resnet18.cpp'));

// Every ```cpp block of the manual is a program. A comment at the end of a line that prints gives what it prints.
const programs = manualBlocks('cpp').map(({ name, code }) => {
  fs.writeFileSync(path.join(project, `${name}.cpp`), code);
  return { name, printed: Array.from(code.matchAll(/(?:cout|printf).*\/\/ (.*)/g), ([, line]) => line) };
});

function run(command, ...args) {
  const result = spawnSync(command, args, { env, cwd: scratch, encoding: 'utf8' });
  assert.equal(result.status, 0, `${command} ${args.join(' ')}\n${result.error ?? result.stdout + result.stderr}`);
  return result.stdout;
}

const filesIn = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : []);

function configure(folder, settings) {
  const definitions = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  run('cmake', '-S', project, '-B', folder, '-G', 'Ninja', '-DCMAKE_EXPORT_COMPILE_COMMANDS=ON', ...definitions);
}

function assertNothingLeaks(folder) {
  const database = JSON.parse(fs.readFileSync(path.join(folder, 'compile_commands.json'), 'utf8'));
  const { command } = database.find(({ file }) => file.endsWith('calls.cpp'));
  assert.doesNotMatch(command.replace(' -ffast-math', ''), / -[mWfOD]|xsimd|miniz|protozero|core\/src/);
  assert.ok(!database.some(({ file }) => file.startsWith(path.join(root, 'tests'))));
  assert.match(run('ctest', '--test-dir', folder, '--show-only'), /Total Tests: 0/);
  assert.match(fs.readFileSync(path.join(folder, 'CMakeCache.txt'), 'utf8'), /^CMAKE_BUILD_TYPE:STRING=$/m);
}

/** Against what tests/examples/record_models.py got from PyTorch. */
function assertResNetMatches(program) {
  const data = (suffix) => path.join(root, `tests/examples/data/resnet18${suffix}`);
  // The ten float32 scores end the file.
  const recorded = new Float32Array(Uint8Array.from(fs.readFileSync(data('-output.npy')).subarray(-40)).buffer);
  const best = [...recorded.keys()].sort((a, b) => recorded[b] - recorded[a]).slice(0, 5);
  const lines = run(program, data('.pth'), data('-input.npy')).trim().split('\n');
  const found = lines.map((line) => line.split(' ').map(Number));
  assert.deepEqual(
    found.map(([index]) => index),
    best,
  );
  for (const [index, score] of found) assert.ok(Math.abs(score - recorded[index]) <= 1e-5, `class ${index}: ${score}`);
}

function assertWorks(folder, shared) {
  run('cmake', '--build', folder);
  assert.notEqual(programs.length, 0);
  for (const { name, printed } of programs) {
    assert.deepEqual(run(path.join(folder, name)).trim().split(/ *\n/), printed, name);
  }
  assertResNetMatches(path.join(folder, 'resnet18'));
  assert.equal(run(path.join(folder, 'calls')), `${16 * 128 * 128} sixteens\nrefused\n`);
  assert.equal(run(path.join(folder, 'arithmetic')), 'exp(1) 2.71828\nargmax 1\nallclose 0 1\n');
  const imports = run('nm', '--undefined-only', path.join(folder, 'calls'));
  assert.equal(imports.includes('conv_transpose2d'), shared);
  assertNothingLeaks(folder);
}

for (const compiler of ['g++', 'clang++']) {
  // One folder for each compiler: the library is compiled once and only linked again.
  const withSources = path.join(scratch, `${compiler}-sources`);
  const fromSources = (settings) =>
    configure(withSources, {
      KERNLET_CHECKOUT: root,
      KERNLET_XSIMD_DIR: env.KERNLET_XSIMD_DIR ?? '',
      KERNLET_WARNINGS_AS_ERRORS: env.KERNLET_WARNINGS_AS_ERRORS ?? 'OFF',
      ...settings,
    });

  describe(compiler, () => {
    before(() => (env.CXX = compiler));

    test("a project that builds Kernlet does not install Kernlet's files", () => {
      fromSources({ METHOD: 'add_subdirectory' });
      run('cmake', '--install', withSources, '--prefix', path.join(scratch, 'nothing'));
      assert.deepEqual(filesIn(path.join(scratch, 'nothing')), []);
    });

    for (const [linkage, shared] of Object.entries({ static: false, shared: true })) {
      for (const METHOD of ['add_subdirectory', 'FetchContent']) {
        test(`${METHOD}, ${linkage}`, () => {
          fromSources({ METHOD, BUILD_SHARED_LIBS: shared, KERNLET_INSTALL: true });
          assertWorks(withSources, shared);
        });
      }

      test(`find_package, ${linkage}, after the installed files were moved`, () => {
        const prefix = path.join(scratch, `${compiler}-${linkage}-prefix`);
        run('cmake', '--install', withSources, '--prefix', `${prefix}-before`);
        fs.renameSync(`${prefix}-before`, prefix);
        assert.deepEqual(fs.readdirSync(path.join(prefix, 'include')), ['kernlet']);
        for (const file of filesIn(prefix).filter((name) => name.endsWith('.cmake'))) {
          assert.ok(!fs.readFileSync(path.join(prefix, file), 'utf8').includes(root), `${file} names the checkout`);
        }
        const folder = path.join(scratch, `${compiler}-${linkage}-installed`);
        configure(folder, { METHOD: 'find_package', CMAKE_PREFIX_PATH: prefix });
        assertWorks(folder, shared);
      });
    }

    test('loading the shared library leaves subnormal numbers alone', () => {
      const source = path.join(scratch, 'subnormal.cpp');
      fs.writeFileSync(source, 'int main() { volatile float tiny = 1e-38f; return tiny / 4 == 0; }');
      const library = path.join(withSources, '_deps/kernlet-build/core/libkernlet.so');
      run('g++', source, '-o', 'subnormal');
      assert.ok(fs.existsSync(library));
      run('env', `LD_LIBRARY_PATH=${path.dirname(library)}`, 'LD_PRELOAD=libkernlet.so', './subnormal');
    });

    test('AVX2 code stays in the kernels in an unoptimised build', { skip: process.arch !== 'x64' }, () => {
      const objects = filesIn(withSources).filter((file) => /kernlet_avx(2|512)\.dir.*\.o$/.test(file));
      const list = objects.map((file) => path.join(withSources, file)).join(';');
      run('cmake', '-DNM=nm', `-DOBJECTS=${list}`, '-P', path.join(root, 'tests/cmake/check_kernel_symbols.cmake'));
    });
  });
}
