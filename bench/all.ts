// npm run bench:all: every benchmark that docs/performance.md shows, and then the page. Options go to each of them.
import path from 'node:path';

import { main, root, run, ScriptError } from '../scripts/lib/process.mjs';

const BENCHMARKS = [['models'], ['frames'], ['functions'], ['browser'], ['native'], ['native', '--gradients']];

const tsx = (script: string, ...args: string[]) =>
  run('npx', ['tsx', path.join(root, 'bench', `${script}.ts`), ...args]);

await main(async () => {
  const failed: string[] = [];
  for (const [script = '', ...own] of BENCHMARKS) {
    // One that fails must not cost the others their results.
    await tsx(script, ...own, ...process.argv.slice(2)).catch(() => failed.push([script, ...own].join(' ')));
  }
  await tsx('docs');
  if (failed.length > 0) throw new ScriptError(`These failed, and keep their old figures: ${failed.join(', ')}.`);
});
