// npm test [-- suite ...]: builds what each suite needs and runs it.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { ensureChromium } from './lib/chromium.mjs';
import { findProgram, main, root, run, ScriptError } from './lib/process.mjs';
import { buildPackage, runSteps } from './lib/steps.mjs';
import { buildPreset } from './lib/toolchain.mjs';

/** @param {string} preset */
async function ctest(preset) {
  const env = await buildPreset(preset);
  await run('ctest', ['--preset', preset], { env });
}

/**
 * Runs every *.test.mjs and *.test.ts in these folders.
 * @param {readonly string[]} folders
 */
async function nodeTests(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(path.join(root, folder)).map((name) => path.join(folder, name)),
  );
  for (const [suffix, flags] of Object.entries({ '.test.mjs': [], '.test.ts': ['--import=tsx'] })) {
    const tests = files.filter((file) => file.endsWith(suffix));
    if (tests.length > 0) await run(process.execPath, [...flags, '--test', '--test-reporter=spec', ...tests]);
  }
}

await main(() =>
  runSteps(
    {
      native: () => ctest('native'),
      sanitize: () => ctest('sanitize'),
      async simd128() {
        const targets = ['kernlet_tests', 'kernlet_tests_relaxed'];
        const env = await buildPreset('wasm', { targets, configure: ['-DKERNLET_BUILD_TESTS=ON'] });
        await run(process.execPath, ['build/wasm/tests/core/kernlet_tests.cjs', '--gtest_brief=1']);
        // Node 20 lacks relaxed SIMD. The toolchain's own Node has it.
        const newerNode = env.EM_NODE_JS ?? env.EMSDK_NODE ?? process.execPath;
        await run(newerNode, ['build/wasm/tests/core/kernlet_tests_relaxed.cjs', '--gtest_brief=1']);
      },
      async node() {
        await buildPackage();
        await nodeTests('tests/js', 'tests/examples', 'tests/scripts');
      },
      async browser() {
        await ensureChromium();
        await buildPackage();
        await run('npm', ['run', 'build:web']);
        if (!findProgram('firefox-esr', 'firefox')) {
          const missing = 'The tests of opening and saving also run in Firefox: apt install firefox-esr';
          if (process.env.CI) throw new ScriptError(missing);
          console.warn(`${missing}. They are left out.`);
        }
        await run('npx', ['playwright', 'test']);
      },
      async package() {
        await ensureChromium();
        await buildPackage();
        await nodeTests('tests/package');
      },
      cmake: () => nodeTests('tests/cmake'),
    },
    {
      tsan: () => ctest('tsan'),
      'tsan-openmp': () => ctest('tsan-openmp'),
      fuzz: () => ctest('fuzz'),
      async ecosystem() {
        await ensureChromium();
        await buildPackage();
        await nodeTests('tests/package/ecosystem');
      },
      async neon() {
        if (!findProgram('aarch64-linux-gnu-g++') || !findProgram('qemu-aarch64')) {
          throw new ScriptError('This needs a cross compiler and QEMU: apt install g++-aarch64-linux-gnu qemu-user');
        }
        await ctest('neon');
      },
    },
  ),
);
