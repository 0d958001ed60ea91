// The table of operators in docs/models.md.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../lib/process.mjs';

/** The file's reader takes this one itself, so the importer does not list it. */
const CONSTANT = 'Constant value value_float value_floats value_int value_ints';

/** @param {string} rule As `OperatorType::attributes` in core/src/io/onnx/importer.h has it. */
function describe(rule) {
  const [, name = '', sign, rest = ''] = /^(\w+)([=<]?)(.*)$/.exec(rule) ?? [];
  const limit = sign === '<' ? `up to ${Number(rest) - 1} dimensions` : rest.replaceAll('|', ', ');
  return limit ? `\`${name}\` (${limit})` : `\`${name}\``;
}

/** @param {readonly string[]} lines Each is an operator's name, and the attributes that it understands. */
export function writeOnnxTable(lines) {
  /** Operators with the same attributes share a row. @type {Map<string, string[]>} */
  const rows = new Map();
  for (const line of [...lines, CONSTANT].sort()) {
    const [name = '', ...rules] = line.trim().split(' ');
    const attributes = rules.sort().map(describe).join(', ') || 'none';
    rows.set(attributes, [...(rows.get(attributes) ?? []), `\`${name}\``]);
  }
  const body = Array.from(rows, ([attributes, names]) => `| ${names.join(', ')} | ${attributes} |\n`).join('');
  const file = path.join(root, 'docs/models.md');
  const table = /(?<=^\| operators \| attributes \|\n\| --- \| --- \|\n)(\|.*\n)*/m;
  writeFileSync(file, readFileSync(file, 'utf8').replace(table, body));
}
