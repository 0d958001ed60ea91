// npm run compare [-- --seed N --rounds N --scale N]: records fresh random calls from PyTorch and TensorFlow, replays
// them natively and in WebAssembly, and prints the largest errors. Fails if any call is out of tolerance.
import { randomInt } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { main, run, ScriptError } from '../../scripts/lib/process.mjs';
import { runPython } from '../../scripts/lib/references.mjs';
import { buildPackage } from '../../scripts/lib/steps.mjs';
import { buildPreset } from '../../scripts/lib/toolchain.mjs';
import { dataFiles, readCases } from './files.mjs';
import { replay } from './replay.mjs';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: String(randomInt(1, 1e9)) },
    rounds: { type: 'string', default: '500' },
    scale: { type: 'string', default: '6' },
    threads: { type: 'string', default: '1' },
    'no-build': { type: 'boolean', default: false },
  },
});

async function record(folder) {
  const settings = ['--out', folder, '--seed', flags.seed, '--rounds', flags.rounds, '--scale', flags.scale];
  for (const name of ['torch', 'tensorflow']) await runPython(name, ['tests/golden/record.py', name, ...settings]);
}

async function replayNatively(folder) {
  const report = path.join(folder, 'native.report');
  const args = ['--gtest_filter=Golden.Library/*', '--gtest_brief=1', `--gtest_output=json:${report}`];
  const passed = await run('build/native/tests/core/kernlet_tests', args, {
    env: { ...process.env, KERNLET_GOLDEN_DIR: folder },
  }).then(
    () => true,
    () => false,
  );
  const tests = JSON.parse(readFileSync(report, 'utf8')).testsuites.flatMap((suite) => suite.testsuite);
  const errors = tests
    .flatMap((test) => Object.entries(test))
    .filter(([key]) => key.startsWith('error '))
    .map(([key, error]) => [key.slice('error '.length), Number(error)]);
  return { passed, errors };
}

async function replayInWebAssembly(folder) {
  const kernlet = await import('kernlet');
  await kernlet.init({ threads: Number(flags.threads) });
  const outcome = { passed: true, errors: [], counts: {} };
  for (const name of dataFiles(folder)) {
    const cases = readCases(name, folder);
    const { failures, errors } = replay(kernlet, cases);
    for (const failure of failures) console.log(failure);
    for (const { call } of cases) outcome.counts[call] = (outcome.counts[call] ?? 0) + 1;
    outcome.passed &&= failures.length === 0;
    outcome.errors.push(...Object.entries(errors));
  }
  return outcome;
}

function printTable(native, wasm) {
  const largest = (errors, call, inFloat64) => {
    const found = errors.filter(([key]) => key.startsWith(`${call} `) && key.endsWith('float64') === inFloat64);
    const error = Math.max(...found.map(([, each]) => each));
    if (found.length === 0) return '';
    return error === 0 ? '0' : error.toExponential(1);
  };
  console.log('\n| function | calls | native | WebAssembly | float64, both |\n|---|--:|--:|--:|--:|');
  for (const [call, count] of Object.entries(wasm.counts)) {
    const narrow = [native, wasm].map(({ errors }) => largest(errors, call, false));
    const wide = largest([...native.errors, ...wasm.errors], call, true);
    console.log(`| ${[`\`${call}\``, count, ...narrow, wide].join(' | ')} |`);
  }
  const total = Object.values(wasm.counts).reduce((sum, count) => sum + count, 0);
  console.log(`\n${total} calls: --seed ${flags.seed} --rounds ${flags.rounds} --scale ${flags.scale}`);
}

await main(async () => {
  if (!flags['no-build']) {
    await buildPreset('native', { targets: ['kernlet_tests'] });
    await buildPackage();
  }
  const folder = mkdtempSync(path.join(tmpdir(), 'kernlet-compare-'));
  try {
    await record(folder);
    const native = await replayNatively(folder);
    const wasm = await replayInWebAssembly(folder);
    printTable(native, wasm);
    if (!native.passed || !wasm.passed) throw new ScriptError('Some calls are out of tolerance; they are named above.');
  } finally {
    rmSync(folder, { recursive: true });
  }
});
