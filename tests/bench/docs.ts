// npm run bench:docs: rewrites the tables and charts of docs/performance.md from the saved results of full runs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { format, resolveConfig } from 'prettier';

import { root } from '../../scripts/lib/process.mjs';
import { speedUpChart } from './lib/chart.ts';
import { markdown, type Report, resultsFile } from './lib/report.ts';

const page = path.join(root, 'docs', 'performance.md');

function section(name: string, { chart, ...report }: Report): string {
  if (!chart) return markdown(report);
  const file = `performance-${name}.svg`;
  writeFileSync(path.join(path.dirname(page), file), speedUpChart(chart));
  return `![Kernlet's speed-up on each workload; the table below has the figures](${file})\n\n${markdown(report)}`;
}

const rewritten = readFileSync(page, 'utf8').replace(
  /<!-- results: (\S+) -->.*?<!-- end -->/gs,
  (old, name: string) => {
    const saved = existsSync(resultsFile(name));
    console.log(`${name}: ${saved ? 'rewritten' : 'left as it is, because no full run is saved'}`);
    if (!saved) return old;
    const report = JSON.parse(readFileSync(resultsFile(name), 'utf8')) as Report;
    return `<!-- results: ${name} -->\n\n${section(name, report)}\n\n<!-- end -->`;
  },
);
writeFileSync(page, await format(rewritten, { ...(await resolveConfig(page)), filepath: page }));
