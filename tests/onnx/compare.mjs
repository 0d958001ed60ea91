// npm run onnx:compare: exports each network in every way, and compares the built package with onnxruntime.
import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { main, root, ScriptError } from '../../scripts/lib/process.mjs';
import { runPython } from '../../scripts/lib/references.mjs';
import { buildPackage } from '../../scripts/lib/steps.mjs';
import { ofLargest, wrongOutputs } from './cases.mjs';
import { casesIn, readerOf } from './files.mjs';

await main(async () => {
  await buildPackage();
  const k = await import('kernlet');
  await k.init();
  const folder = path.join(root, 'build/onnx-compare');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await runPython('onnx', ['tests/onnx/record.py', folder]);

  const names = casesIn(folder);
  const failures = [];
  for (const name of names) {
    const wrong = await wrongOutputs(k, name, readerOf(folder), ofLargest(1e-4)).catch((error) => [error.message]);
    failures.push(...wrong.map((line) => `${name}: ${line}`));
  }
  if (failures.length > 0) throw new ScriptError(failures.join('\n'));
  console.log(`All ${names.length} models match onnxruntime.`);
});
