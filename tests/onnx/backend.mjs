// npm run onnx:backend: the node tests of the installed onnx package, through the built package.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { main, root, ScriptError } from '../../scripts/lib/process.mjs';
import { runPython } from '../../scripts/lib/references.mjs';
import { buildPackage } from '../../scripts/lib/steps.mjs';
import { wrongOutputs } from './cases.mjs';
import { listedOperators, readerOf } from './files.mjs';

const folder = path.join(root, 'build/onnx-backend');
/** That of ONNX's own runner. */
const tolerance = () => (want) => 1e-7 + 1e-3 * Math.abs(want);

async function outcomeOf(k, name, isDisputed) {
  try {
    const [wrong] = await wrongOutputs(k, name, readerOf(folder), tolerance);
    if (!wrong) return ['pass', isDisputed ? 'onnxruntime gives another answer' : ''];
    const follows = isDisputed && (await outcomeOf(k, `${name}-onnxruntime`))[0] === 'pass';
    return follows ? ['as onnxruntime', "its answer is not the test's"] : ['wrong', wrong];
  } catch (error) {
    if (!(error instanceof k.KernletError)) throw error;
    return ['refused', error.message.replace(/\s+/g, ' ')];
  }
}

await main(async () => {
  await buildPackage();
  const k = await import('kernlet');
  await k.init();
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await runPython('onnx', ['tests/onnx/backend.py', folder, ...listedOperators()]);

  const none = { pass: 0, 'as onnxruntime': 0, refused: 0, wrong: 0 };
  const [own, others] = [{ ...none }, { ...none }];
  const tests = JSON.parse(readFileSync(path.join(folder, 'tests.json'), 'utf8'));
  for (const [name, { inScope, isDisputed }] of Object.entries(tests)) {
    const [outcome, note] = await outcomeOf(k, name, isDisputed);
    (inScope ? own : others)[outcome]++;
    if (note && (inScope || outcome === 'wrong')) console.log(`${outcome}: ${name}: ${note}`);
  }
  console.table({ 'the listed operators and types': own, 'all others': others });
  const total = Object.values(own).reduce((sum, count) => sum + count);
  if (own.wrong + others.wrong > 0) throw new ScriptError('Some results are wrong.');
  if (own.pass < 0.95 * total) throw new ScriptError(`Only ${own.pass} of ${total} pass.`);
});
