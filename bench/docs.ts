// npm run bench:docs: rewrites the figures of docs/performance.md from bench/results.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { format, resolveConfig } from 'prettier';

import { root } from '../scripts/lib/process.mjs';
import { markdown, type Report, resultsFile } from './lib/report.ts';

const page = path.join(root, 'docs', 'performance.md');

function section(name: string): string {
  if (!existsSync(resultsFile(name))) return 'No full run is recorded.';
  return markdown(JSON.parse(readFileSync(resultsFile(name), 'utf8')) as Report);
}

const rewritten = readFileSync(page, 'utf8').replace(
  /<!-- results: (\S+) -->.*?<!-- end -->/gs,
  (_old, name: string) => `<!-- results: ${name} -->\n\n${section(name)}\n\n<!-- end -->`,
);
writeFileSync(page, await format(rewritten, { ...(await resolveConfig(page)), filepath: page }));
