// What a parent project's compiler and flags do to Kernlet. Nothing of Kernlet is compiled: its command lines are tried
// on a few lines of arithmetic. consumer.test.mjs builds the whole library under -ffast-math.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { root } from '../../scripts/lib/process.mjs';
import { toolchainEnvironment } from '../../scripts/lib/toolchain.mjs';

const env = await toolchainEnvironment({ wasm: false, clang: true });
const scratch = fs.mkdtempSync(path.join(tmpdir(), 'kernlet-flags-'));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));
const probes = path.join(root, 'tests/cmake/flags');

const attempt = (command, ...args) => spawnSync(command, args, { env, cwd: scratch, encoding: 'utf8' });

function shell(line) {
  const { status, stdout, stderr } = attempt('sh', '-c', line);
  assert.equal(status, 0, `${line}\n${stderr}`);
  return stdout;
}

/** Configures a project that runs `before` and then adds Kernlet. */
function configure(compiler, before, ...settings) {
  const folder = fs.mkdtempSync(path.join(scratch, 'project-'));
  const lines = [
    'cmake_minimum_required(VERSION 3.25)',
    'project(parent CXX)',
    before,
    `add_subdirectory("${root}" k)`,
  ];
  fs.writeFileSync(path.join(folder, 'CMakeLists.txt'), lines.join('\n'));
  const all = [`CMAKE_CXX_COMPILER=${compiler}`, `KERNLET_XSIMD_DIR=${env.KERNLET_XSIMD_DIR ?? ''}`, ...settings];
  const definitions = [
    ...all,
    'KERNLET_THREADS=std',
    'KERNLET_PRECOMPILE_HEADERS=OFF',
    'CMAKE_EXPORT_COMPILE_COMMANDS=ON',
  ].map((one) => `-D${one}`);
  const build = path.join(folder, 'build');
  return { build, ...attempt('cmake', '-S', folder, '-B', build, '-G', 'Ninja', ...definitions) };
}

/** Each different command that compiles a file of Kernlet, less its input and output. */
function commandsOf({ build, status, stderr }) {
  assert.equal(status, 0, stderr);
  const database = JSON.parse(fs.readFileSync(path.join(build, 'compile_commands.json'), 'utf8'));
  return new Set(database.map(({ command }) => command.replace(/ -o .*/, '')));
}

// CMake passes flags on unread, so one project serves for all of them.
const PLACE = '-DPARENTS_FLAGS';
const ROUTES = {
  CMAKE_CXX_FLAGS: ['', `CMAKE_CXX_FLAGS=${PLACE}`],
  CMAKE_CXX_FLAGS_RELEASE: ['', 'CMAKE_BUILD_TYPE=Release', `CMAKE_CXX_FLAGS_RELEASE=-O3 ${PLACE}`],
  add_compile_options: [`add_compile_options(${PLACE})`, 'CMAKE_BUILD_TYPE=Release'],
};
const FLAGS = [
  '-ffast-math',
  '-Ofast',
  '-ffinite-math-only',
  '-funsafe-math-optimizations',
  // It takes effect only with the other two.
  '-fassociative-math -fno-signed-zeros -fno-trapping-math',
  '-freciprocal-math',
  '-fno-signed-zeros',
];

for (const [compiler, linker] of Object.entries({ 'g++': '', 'clang++': '-fuse-ld=lld' })) {
  const codeOf = (command) => shell(`${command} -w -S -o - "${probes}/exact.cpp"`);

  for (const [route, settings] of Object.entries(ROUTES)) {
    test(`${compiler}: fast math in ${route}`, async (t) => {
      const commands = commandsOf(configure(compiler, ...settings));
      assert.ok(commands.size > 1);

      await t.test('changes no instruction', () => {
        for (const command of commands) {
          assert.ok(command.includes(PLACE));
          const plain = codeOf(command);
          for (const flags of FLAGS) assert.equal(codeOf(command.replace(PLACE, flags)), plain, `${flags}: ${command}`);
        }
      });

      await t.test('changes no result when the linker optimises across files', () => {
        for (const command of [...commands].slice(0, 2)) {
          shell(`${command.replace(PLACE, '-Ofast -flto')} -w -c "${probes}/exact.cpp" -o exact.o`);
          shell(`${compiler} -Ofast -flto ${linker} -w "${probes}/caller.cpp" exact.o -o caller`);
          assert.equal(shell('./caller'), '3 1 0 1.66666663\n');
        }
      });
    });
  }

  test(`${compiler}: each of those flags does change the arithmetic that is tried`, () => {
    const plain = codeOf(`${compiler} -O3`);
    for (const flags of FLAGS) assert.notEqual(codeOf(`${compiler} -O3 ${flags}`), plain, flags);
  });
}

function assertRefused({ status, stderr }, message) {
  assert.equal(status, 1);
  // CMake wraps its messages.
  assert.match(stderr.replace(/\s+/g, ' '), message);
}

for (const [id, version, extra, message] of [
  ['GNU', '11.4.0', '', /cannot be built with GNU 11\.4\.0 .* too old\. Use g\+\+ 12/],
  ['Clang', '12.0.1', '', /cannot be built with Clang 12\.0\.1 .* too old\. Use .*Clang 13/],
  ['MSVC', '19.40', 'set(MSVC 1)', /cannot be built with MSVC 19\.40 .* vector extensions .* WSL/],
]) {
  test(`${id} ${version} is refused by name`, () => {
    const disguise = path.join(scratch, `${id}.cmake`);
    fs.writeFileSync(
      disguise,
      `set(CMAKE_CXX_COMPILER_ID ${id})\nset(CMAKE_CXX_COMPILER_VERSION ${version})\n${extra}`,
    );
    assertRefused(configure('g++', '', `CMAKE_PROJECT_kernlet_INCLUDE=${disguise}`), message);
  });
}

test('a standard library that lacks a part of C++20 is refused, with the part', () => {
  const old = fs.mkdtempSync(path.join(scratch, 'include-'));
  fs.writeFileSync(path.join(old, 'bit'), '');
  assertRefused(configure('g++', '', `CMAKE_CXX_FLAGS=-I${old}`), /its standard library lacks .*bit_cast/);
});
