// Runs a Python file with a pinned reference: node scripts/python.mjs <torch|tensorflow|onnx> file.py [arguments]
import { main } from './lib/process.mjs';
import { runPython } from './lib/references.mjs';

await main(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  await runPython(name, args, { cwd: process.cwd() });
});
