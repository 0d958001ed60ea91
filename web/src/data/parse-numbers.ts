import Papa from 'papaparse';
import type { Cells } from './cells';

/** What a comma between digits means. `auto` refuses text that could be read both ways. */
export type Commas = 'auto' | 'separator' | 'decimal' | 'thousands';

export interface ParsedNumbers {
  readonly cells: Cells;
  /** What was skipped. */
  readonly notice?: string;
}

const MAX_CHARACTERS = 2_000_000;
const MAX_DEPTH = 16;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;
const WORDS = new Map(
  Object.entries({ nan: NaN, inf: Infinity, infinity: Infinity, '∞': Infinity, true: 1, false: 0 }),
);

export const quote = (text: string): string => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;

/** One number as Python, NumPy or JavaScript spell it, or undefined. */
export function parseNumber(text: string): number | undefined {
  const plain = text.trim().toLowerCase().replaceAll('−', '-');
  if (DECIMAL.test(plain)) return Number(plain);
  const word = WORDS.get(plain.replace(/^[+-]/, '').replace(/^(np|torch|math)\./, ''));
  return word !== undefined && plain.startsWith('-') ? -word : word;
}

/** Like `parseNumber`, but says what is wrong. `place` starts the sentence. */
export function requireNumber(text: string, place: string): number {
  if (text.trim() === '') throw new Error(`${place} is empty. Write nan for a missing value.`);
  const value = parseNumber(text);
  if (value === undefined) throw new Error(`${place} holds ${quote(text)}, which is not a number.`);
  if (/\d/.test(text) && !Number.isFinite(Math.fround(value))) {
    throw new Error(`${place} holds ${quote(text)}, which is too large for float32.`);
  }
  return value;
}

/** Takes the list out of `x = tensor([…], dtype=…)`, and the numbers out of NumPy 2's `np.float32(…)`. */
function unwrap(text: string): string {
  const bare = text.replace(/\b(?:np|numpy)\.(?:float|u?int)\d+\(([^()]*)\)/g, '$1');
  const labelled = /^<tf\.Tensor:[^>]*?numpy=\s*(.*)>$/s.exec(bare)?.[1] ?? bare;
  const value = labelled.replace(/^(Parameter containing:|Out ?\[\d+\]:|\w+ *=(?= *[[(\w.]+[[(]| *[[(]))\s*/, '');
  const call = /^[\w.]*(?:tensor|array)\(/i.exec(value);
  if (!call) return value;
  if (!value.endsWith(')')) throw new Error(`The text is cut short: ${quote(call[0])} is never closed.`);
  const inside = value.slice(call[0].length, -1);
  const keywords = inside.search(/,\s*[a-z_]+=/);
  return (keywords < 0 ? inside : inside.slice(0, keywords)).trim();
}

function parseNested(text: string): Cells {
  const data: number[] = [];
  const shape: (number | undefined)[] = [];
  const open: number[] = [];
  let rank: number | undefined;
  let closed = false;
  for (const [token] of text.matchAll(/[[\]()]|[^\s,[\]()]+/g)) {
    if (closed) throw new Error(`${quote(token)} follows the closing bracket. Paste one array at a time.`);
    if (token === ']' || token === ')') {
      const length = open.pop() ?? 0;
      const expected = (shape[open.length] ??= length);
      if (length !== expected) throw new Error(`The rows differ in length: one has ${expected}, another ${length}.`);
      closed = open.length === 0;
      continue;
    }
    if (open.length > 0) open.push((open.pop() ?? 0) + 1);
    if (token === '[' || token === '(') {
      if (open.push(0) > MAX_DEPTH) throw new Error(`The brackets are nested more than ${MAX_DEPTH} deep.`);
    } else {
      data.push(requireNumber(token, `Entry ${data.length + 1}`));
      rank ??= open.length;
    }
    const isNumber = token !== '[' && token !== '(';
    if (rank !== undefined && (open.length > rank || (isNumber && open.length < Math.max(rank, shape.length)))) {
      throw new Error('Numbers and lists are mixed at one depth.');
    }
  }
  if (!closed) throw new Error('The text is cut short: a bracket is never closed.');
  return { shape: shape.map((size) => size ?? 0), data };
}

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

/** A title or a column's name, such as “March 2024”. With two numbers in it, it is data with a fault. */
function isName(cell: string): boolean {
  const words = cell.replaceAll('"', '').trim().split(/\s+/);
  const numbers = words.filter((word) => parseNumber(word) !== undefined);
  return !/^[+−.\d-]/.test(words[0] ?? '') && numbers[0] !== words[0] && numbers.length < 2;
}

const isHeading = (line: string): boolean => line.split(/[\t;,]/).every(isName);

function ambiguous(cell: string, line: number, readings: string): Error {
  return new Error(
    `Line ${line}: ${quote(cell)} is ambiguous: it could be ${readings}. ` +
      'Write decimals with a point and thousands with no mark. For pasted text, choose under “Commas are”.',
  );
}

function chooseDelimiter(lines: readonly string[], firstLine: number, commas: Commas): string {
  const found = ['\t', ';'].find((mark) => lines.some((line) => line.includes(mark)));
  if (found) return found;
  // Where numbers hold commas, only one beside a quote, or before a space, can lie between two of them.
  const between = { auto: /,/, separator: /,/, decimal: /",|,"/, thousands: /",|,"|, / }[commas];
  if (!lines.some((line) => between.test(line))) return ' ';
  const words = lines.flatMap((line) => line.trim().split(/\s+/)).filter((word) => word !== '');
  if (commas === 'auto' && words.every((word) => /^[+−-]?\d+(,\d+(e[+-]?\d+)?)?$/i.test(word))) {
    const line = lines.findIndex((text) => text.includes(','));
    throw ambiguous(lines[line] ?? '', firstLine + line, 'separate numbers or have a decimal comma');
  }
  return ',';
}

const GROUPED_BY_COMMA = /^[+−-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const GROUPED_BY_POINT = /^[+−-]?[1-9]\d{0,2}([.\s]\d{3})+(,\d*)?$/;

/** Whether the table writes 1,5 for one and a half. One cell that can only be read so decides for all. */
export function hasDecimalCommas(rows: readonly Row[], delimiter: string, commas: Commas): boolean {
  const cells = rows.flatMap(({ line, cells }) => cells.map((text) => ({ line, text })));
  const withComma = cells.filter(({ text }) => text.includes(','));
  const first = withComma[0];
  if (commas !== 'auto' || !first) return commas === 'decimal';
  if (withComma.some(({ text }) => !GROUPED_BY_COMMA.test(text))) return true;
  if (cells.some(({ text }) => /\.|,.*,/.test(text) && !GROUPED_BY_POINT.test(text))) return false;
  if (delimiter === ';') return true;
  throw ambiguous(first.text, first.line, 'thousands or have a decimal comma');
}

export function withDecimalPoint(cell: string, decimalCommas: boolean, place: string): string {
  if (!decimalCommas) return GROUPED_BY_COMMA.test(cell) ? cell.replaceAll(',', '') : cell;
  if (GROUPED_BY_POINT.test(cell)) return cell.replace(/[.\s]/g, '').replace(',', '.');
  if (/\d\.\d/.test(cell)) throw new Error(`${place}: ${quote(cell)} is ambiguous beside decimal commas.`);
  return /^[^,]*\d,\d[^,]*$/.test(cell) ? cell.replace(',', '.') : cell;
}

function splitLine(line: string, delimiter: string): string[] {
  if (delimiter === ' ')
    return line
      .replaceAll('"', '')
      .trim()
      .split(/[ \t]+/);
  const cells = (Papa.parse<string[]>(line, { delimiter }).data[0] ?? []).map((cell) => cell.trim());
  return cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
}

const isBlank = (line: string): boolean => /^[\s;,"]*$/.test(line);

/** pandas numbers its rows from 0, in a first column that has no name. */
function withoutRowNumbers(lines: readonly string[]): string[] | undefined {
  const [header = '', ...rows] = lines;
  const filled = rows.filter((row) => !isBlank(row));
  const words = (line: string): number => line.trim().split(/\s+/).length;
  const isPrinted = (/^ /.test(header) || isHeading(header)) && filled.every((row) => words(row) === words(header) + 1);
  const mark = /^[,;\t]/.exec(header)?.[0] ?? (isPrinted ? ' ' : undefined);
  if (!mark || isBlank(header) || filled.length === 0) return undefined;
  if (!filled.every((row, index) => row.startsWith(`${index}${mark}`))) return undefined;
  return ['', ...rows.map((row) => row.slice(row.indexOf(mark) + 1))];
}

function parseTable(text: string, commas: Commas): ParsedNumbers {
  const lines = text.split(/\r\n?|\n/);
  const unnumbered = withoutRowNumbers(lines);
  if (unnumbered) {
    const { cells } = parseTable(
      unnumbered.join('\n'),
      text.startsWith(',') && commas === 'auto' ? 'separator' : commas,
    );
    return { cells, notice: 'Skipped the header and the row numbers.' };
  }
  const start = lines.findIndex((line) => !isBlank(line) && !isHeading(line));
  if (start < 0) throw new Error('There are no numbers in the text.');
  const heading = lines.slice(0, start).findLast((line) => !isBlank(line));
  // A header of two names settles what “1,5” under it means.
  const meaning = commas === 'auto' && /^[^\t;]+,[^\t;]+$/.test(heading ?? '') ? 'separator' : commas;
  const body = lines.slice(start);
  const delimiter = chooseDelimiter(body, start + 1, meaning);
  const rows = body.flatMap((line, index) =>
    isBlank(line) ? [] : [{ line: start + index + 1, cells: splitLine(line, delimiter) }],
  );
  const decimalCommas = hasDecimalCommas(rows, delimiter, commas);
  const width = rows[0]?.cells.length ?? 0;
  const data = rows.flatMap(({ line, cells }) => {
    const values = cells.map((cell, column) => {
      const place = `Line ${line}, column ${column + 1}`;
      return requireNumber(withDecimalPoint(cell, decimalCommas, place), place);
    });
    if (values.length === width) return values;
    throw new Error(`The rows differ in length: line ${start + 1} has ${width}, line ${line} has ${values.length}.`);
  });
  const cells = { shape: rows.length === 1 ? [width] : [rows.length, width], data };
  return heading === undefined ? { cells } : { cells, notice: `Skipped the header ${quote(heading.trim())}.` };
}

/** Drops the commas within numbers such as 1,000, and keeps those between numbers. */
const ungrouped = (text: string): string =>
  text.replace(/[^\s,[\]()]+(,\d[^\s,[\]()]*)*/g, (word) => withDecimalPoint(word, false, ''));

/** Reads numbers as Python, NumPy, PyTorch and TensorFlow print them, or as a spreadsheet copies them. */
export function parseNumbers(text: string, commas: Commas = 'auto'): ParsedNumbers {
  if (text.length > MAX_CHARACTERS) throw new Error('The text is too large. Save the array as .npy and open that.');
  if (/\.\.\.|…/.test(text)) {
    throw new Error('The text is cut short: “...” stands for missing numbers. Print x.tolist(), or save it as .npy.');
  }
  const plain = commas === 'thousands' ? ungrouped(text) : text;
  const trimmed = plain.trim();
  const list = unwrap(trimmed);
  if (/^[[(]/.test(list)) return { cells: parseNested(list) };
  return parseTable(list === trimmed ? plain.replace(/^\uFEFF/, '') : list, commas);
}
