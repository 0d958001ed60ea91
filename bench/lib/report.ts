// A benchmark's findings: printed as Markdown, and saved as JSON for docs.ts and the playground.
import { mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { root } from '../../scripts/lib/process.mjs';
import type { Row, Timing } from './arena.ts';
import { cachePath, type Options } from './cli.ts';
import type { Named } from './protocol.ts';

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

export interface Findings {
  versions: string[];
  /** Tables and sentences for the manual. */
  shown: (Table | string)[];
  /** Tables that are only printed and saved. */
  details?: Table[];
  rows: Row[];
}

export interface Report extends Omit<Findings, 'rows'> {
  machine: string;
  /** By workload, then by contestant and form. */
  times: Record<string, Record<string, Timing>>;
}

export const digits = (value: number): string => {
  if (!Number.isFinite(value)) return '–';
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
};
export const times = (ratio: number): string => (Number.isFinite(ratio) ? `${digits(ratio)}×` : '–');
export const percent = (share: number): string => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : '–');
export const mebibytes = (bytes: number): string => digits(bytes / 2 ** 20);

/** A figure for each row that has one. */
export const figures = <W extends Named>(rows: Row<W>[], value: (row: Row<W>) => number): Figure[] =>
  rows.map((row) => ({ name: row.workload.name, value: value(row) })).filter((figure) => Number.isFinite(figure.value));

export const geometricMean = (figures: Figure[]): number =>
  Math.exp(figures.reduce((sum, { value }) => sum + Math.log(value), 0) / figures.length);

/** One sentence for many leads: their mean, and each one that is below 1. */
export function summary(subject: string, leads: Figure[]): string {
  if (leads.length === 0) return '';
  const behind = leads.filter(({ value }) => value < 1).sort((a, b) => a.value - b.value);
  const list = behind.map(({ name, value }) => `${name} ${times(value)}`).join(', ');
  const mean = `${subject}: ${times(geometricMean(leads))} in the geometric mean of ${leads.length}.`;
  return `${mean} Kernlet is behind on ${behind.length > 0 ? `${behind.length}: ${list}` : 'none'}.`;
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

export function markdown({ machine, versions, shown }: Report, details: Table[] = []): string {
  const parts = [...shown, ...details].flatMap((part) => {
    if (typeof part === 'string') return part;
    return part.rows.length > 0 ? markdownTable(part) : [];
  });
  return [`Measured on ${[machine, ...versions].join('; ')}.`, ...parts].join('\n\n');
}

export const resultsFile = (name: string): string => path.join(root, 'bench', 'results', `${name}.json`);

const rounded = (_key: string, value: unknown) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value);

/** A partial run is saved elsewhere, so that it never reaches the manual. */
export function publish(name: string, options: Options, { rows, ...findings }: Findings): void {
  const cpu = os.cpus()[0]?.model.trim() ?? 'an unknown CPU';
  const machine = `${cpu}, ${os.availableParallelism()} cores, ${os.type()} ${os.arch()}`;
  const report = { machine, ...findings, times: Object.fromEntries(rows.map((row) => [row.workload.name, row.times])) };
  const partial = options.quick || options.threads !== 2 || (options.only ?? options.peers) !== undefined;
  const file = partial ? cachePath('results', `${name}.json`) : resultsFile(name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(report, rounded, 1)}\n`);
  console.log(`\n${markdown(report, findings.details)}\n\nSaved ${file}`);
}
