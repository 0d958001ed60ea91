// A benchmark's findings: printed as Markdown, and saved as JSON for docs.ts.
import { mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';

import { cachePath, type Options } from './cli.ts';

export interface Table {
  caption: string;
  /** Each row maps column headings to cells. */
  rows: Record<string, string>[];
}

/** A figure that belongs to one workload. */
export interface Figure {
  name: string;
  value: number;
}

export interface Target {
  goal: string;
  measured: string;
  met: boolean;
  isMean?: boolean;
}

export interface Findings {
  versions: string[];
  tables: Table[];
  targets: Target[];
  /** Speed-ups to draw, by series. */
  chart?: Record<string, Figure[]>;
  raw: unknown;
}

export type Report = Findings & { machine: string };

export const digits = (value: number): string => {
  if (!Number.isFinite(value)) return '–';
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
};
export const times = (ratio: number): string => (Number.isFinite(ratio) ? `${digits(ratio)}×` : '–');
/** Rounded down, so that a share that misses a target never reads as meeting it. */
export const percent = (share: number): string => (Number.isFinite(share) ? `${Math.floor(100 * share)}%` : '–');
export const mebibytes = (bytes: number): string => digits(bytes / 2 ** 20);

const trimmed = (figure: string) => figure.replace(/\d+\.\d+/, (number) => String(Number(number)));

export const geometricMean = (figures: Figure[]): number =>
  Math.exp(figures.reduce((sum, { value }) => sum + Math.log(value), 0) / figures.length);

/** Says so where a miss would otherwise be rounded to its very limit. */
function showMiss(value: number, limit: number, show: (value: number) => string): string {
  if (show(value) !== show(limit)) return show(value);
  return `just ${value < limit ? 'under' : 'over'} ${show(limit)}`;
}

/** A target that every figure must meet; it names those that miss, or else the closest. None without figures. */
export function every(
  goal: string,
  figures: Figure[],
  bound: { min: number } | { max: number },
  show = times,
): Target[] {
  const margin = ({ value }: Figure) => ('min' in bound ? value - bound.min : bound.max - value);
  const sorted = figures.toSorted((a, b) => margin(a) - margin(b));
  const missed = sorted.filter((figure) => !(margin(figure) >= 0));
  const shown = (value: number) =>
    missed.length > 0 ? showMiss(value, 'min' in bound ? bound.min : bound.max, show) : show(value);
  const named = (missed.length > 0 ? missed : sorted.slice(0, 1)).map(({ name, value }) => `${name} ${shown(value)}`);
  const limit = 'min' in bound ? `at least ${trimmed(show(bound.min))}` : `at most ${trimmed(show(bound.max))}`;
  return named.length > 0 ? [{ goal: `${goal}: ${limit}`, measured: named.join(', '), met: missed.length === 0 }] : [];
}

export function onAverage(goal: string, figures: Figure[], min: number): Target[] {
  if (figures.length === 0) return [];
  const mean = geometricMean(figures);
  const met = mean >= min;
  const measured = met ? times(mean) : showMiss(mean, min, times);
  return [{ goal: `${goal}, geometric mean: at least ${min}×`, measured, met, isMean: true }];
}

function markdownTable({ caption, rows }: Table): string {
  const filled = rows.flatMap((row) => Object.keys(row).filter((heading) => row[heading] !== '–'));
  const headings = [...new Set(rows.flatMap((row) => Object.keys(row)))].filter((heading) => filled.includes(heading));
  const columns = headings.map((heading) => {
    const cells = rows.map((row) => row[heading] ?? '');
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length));
    const numeric = cells.every((cell) => /^([-\d–]|$)/.test(cell));
    const rule = numeric ? ':'.padStart(width, '-') : '-'.repeat(width);
    return [heading, rule, ...cells].map((cell) => (numeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const line = (_: unknown, index: number) => `| ${columns.map((column) => column[index]).join(' | ')} |`;
  return `${caption}\n\n${Array.from({ length: rows.length + 2 }, line).join('\n')}`;
}

export function markdown({ machine, versions, tables, targets }: Report): string {
  const verdicts = targets.map(({ goal, measured, met }) => ({
    Target: goal,
    Met: met ? 'yes' : '**no**',
    Measured: measured,
  }));
  const shown = [...tables, { caption: 'Targets:', rows: verdicts }].filter(({ rows }) => rows.length > 0);
  return [`Measured on ${[machine, ...versions].join('; ')}.`, ...shown.map(markdownTable)].join('\n\n');
}

export const resultsFile = (name: string): string => cachePath('results', `${name}.json`);

/** A partial run is saved under another name, so that it never reaches the manual. */
export function publish(name: string, options: Options, findings: Findings): void {
  const machine = `${os.cpus()[0]?.model.trim() ?? 'an unknown CPU'}, ${os.availableParallelism()} cores, ${os.type()} ${os.arch()}`;
  // A mean's target is for all the workloads.
  const targets = findings.targets.filter(({ isMean }) => !(isMean && options.only));
  const report = { machine, ...findings, targets };
  const file = resultsFile(options.only || options.quick ? `${name}-partial` : name);
  mkdirSync(cachePath('results'), { recursive: true });
  writeFileSync(file, JSON.stringify(report, null, 1));
  console.log(`\n${markdown(report)}\n\nSaved ${file}`);
  if (options.quick) console.log('A quick run is too noisy to judge the targets by.');
}
