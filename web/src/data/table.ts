// Reads a table of text. Whatever is judged here is only a proposal: `Reading` overrules it.
import Papa from 'papaparse';
import { clamp, range } from './cells';
import { CUT_SHORT, parseNumber, quote } from './parse-numbers';

/** By the decimal mark: 1,234.5 or 1.234,5. */
export type NumberFormat = 'point' | 'comma';

/** The visitor's choices. */
export interface Reading {
  readonly separator?: Separator;
  /** The number of the row of names, or 0 for none. The rows above it are titles. */
  readonly header?: number;
  /** By column. */
  readonly formats?: Readonly<Record<number, NumberFormat>>;
  /** For the columns that can be read in both formats. */
  readonly format?: NumberFormat;
  /** By the number of the row. */
  readonly used?: Readonly<Record<number, boolean>>;
}

export interface Row {
  readonly number: number;
  readonly cells: readonly string[];
}

export interface Column {
  readonly name: string;
  /** It comes before the header's first name, where pandas and R put the names of the rows. */
  readonly index?: boolean;
  /** One for each row in use. NaN where a cell is empty or no number. */
  readonly values: Float64Array;
  /** A column of text has none. */
  readonly format?: NumberFormat;
  /** A cell that the other format reads as another number. */
  readonly twoWays?: string;
  /** Whether that leaves the format for the visitor to say. */
  readonly unsure?: boolean;
  /** Its first cell that is no number. */
  readonly odd?: string;
}

export type Table = ReturnType<typeof readTable>;

const SEPARATORS = { tab: '\t', semicolon: ';', bar: '|', comma: ',', space: ' ', none: '\0' };
export type Separator = keyof typeof SEPARATORS;
export const SEPARATOR_NAMES = Object.keys(SEPARATORS) as Separator[];

const ROWS_TO_JUDGE_BY = 200;
const MISSING = /^(|[-–—.?]|#?n[/.]?a\.?|#[\w/]+[!?]|nan|null|none)$/i;
const NUMERIC = /\d|\b(inf|true|false)\b/i;
/** A cell of the line that Markdown and databases draw under the names. */
const RULE = /^[:+]?[-=]{3}[-=:+]*$/;
const CURRENCY = /\s?\p{Sc}\s?/u;
const PLAIN = /^-?\d+(\.(\d\d?|\d{4,}))?$/;
const GROUPED = {
  point: /^[+−-]?[1-9]\d{0,2}((,\d\d)*(,\d{3})+|([\s'’]\d{3})+)(\.\d*)?$/,
  comma: /^[+−-]?[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?$/,
};

export function numberIn(cell: string, format: NumberFormat): number | undefined {
  // A large table has millions of these.
  if (PLAIN.test(cell)) return format === 'point' || !cell.includes('.') ? Number(cell) : undefined;
  const text = cell.replace(CURRENCY, '');
  const plain = GROUPED[format].test(text) ? text.replace(format === 'point' ? /[,\s'’]/g : /[.\s'’]/g, '') : text;
  if (format === 'point') return parseNumber(plain);
  return plain.includes('.') ? undefined : parseNumber(plain.replace(/,(?=\d)/, '.'));
}

const isNumber = (cell = ''): boolean => !Number.isNaN(numberIn(cell, 'point') ?? numberIn(cell, 'comma') ?? NaN);
const isText = (cell = ''): boolean => !MISSING.test(cell) && !isNumber(cell);
const count = <T>(items: readonly T[], test: (item: T) => boolean): number => items.filter(test).length;
const hasNumbers = ({ cells }: Row): boolean => cells.some(isNumber);

function split(text: string, separator: Separator) {
  const lines = separator === 'space' ? text.replace(/^[ \t]+|[ \t]+$/gm, '').replace(/[ \t]+/g, ' ') : text;
  const delimiter = SEPARATORS[separator];
  const quoted = Papa.parse<string[]>(lines, { delimiter });
  // Text between tabs or bars is often not quoted, so a stray quote there is only a character. Fast mode ignores quotes.
  const stray = quoted.errors.length > 0 && ['tab', 'bar'].includes(separator);
  const { data, errors } = stray ? Papa.parse<string[]>(lines, { delimiter, fastMode: true }) : quoted;
  const tidy = (cell: string): string => cell.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC')).trim();
  return { error: errors[0], rows: data.map((cells, at): Row => ({ number: at + 1, cells: cells.map(tidy) })) };
}

/** The first that splits a number off most rows. Commas come late, as with the others numbers may hold them. */
function separatorOf(top: string): Separator {
  const unquoted = top.replace(/"[^"\n]*"/g, (quoted) => quoted.replace(/[\t;|]/g, '/'));
  const splits = (separator: Separator): boolean => {
    const rows = split(unquoted, separator).rows.filter(({ cells }) => NUMERIC.test(cells.join()));
    return 2 * count(rows, (row) => row.cells.length > 1 && hasNumbers(row)) >= rows.length;
  };
  return SEPARATOR_NAMES.find(splits) ?? 'none';
}

/** A line such as “1,5”, unless another line shows that the commas lie between columns. */
function commasInDoubt(top: string): string | undefined {
  const lines = top.split('\n').filter((line) => line.includes(','));
  return lines.every((line) => line.trim().split(/\s+/).every(isNumber)) ? lines[0] : undefined;
}

/** Of the rows above the data, the last of those with the most names. Titles have fewer, and units are in brackets. */
function headerOf(top: readonly Row[]): number {
  const data = top.filter(hasNumbers);
  const columns = range(data[data.length >> 1]?.cells.length ?? 0);
  const tally = (at: number, test: typeof isText): number => count(data, ({ cells }) => test(cells[at]));
  const numeric = columns.filter((at) => tally(at, isNumber) >= Math.max(1, tally(at, isText)));
  const hasNames = ({ cells }: Row): boolean => numeric.some((at) => isText(cells[at]));
  const isData = (row: Row) => !hasNames(row) && 2 * count(numeric, (at) => isNumber(row.cells[at])) > numeric.length;
  const names = ({ cells }: Row): number => count(columns, (at) => isText(cells[at]) && !/^[([]/.test(cells[at] ?? ''));
  const above = top.slice(0, Math.max(1, top.findIndex(isData))).filter(hasNames);
  // pandas numbers its rows from 0 under an empty corner, and may number its columns too.
  const numbered = top[0]?.cells[0] === '' && top[1]?.cells[0] === '0' && top[2]?.cells[0] === '1' ? top[0] : undefined;
  return (above.toSorted((one, other) => names(one) - names(other)).at(-1) ?? numbered)?.number ?? 0;
}

/** A column is judged by its own cells alone. `presumed` settles a tie. */
function readColumn(at: number, rows: readonly Row[], chosen?: NumberFormat, presumed?: NumberFormat) {
  const cells = rows.map(({ cells }) => cells[at] ?? '');
  const read = (format: NumberFormat) =>
    cells.map((cell) => numberIn(cell, format) ?? (MISSING.test(cell) ? NaN : undefined));
  const point = read('point');
  const readings = { point, comma: cells.some((cell) => /[.,]/.test(cell)) ? read('comma') : point };
  const faults = (format: NumberFormat): number => count(readings[format], (value) => value === undefined);
  const lead = faults('comma') - faults('point');
  const twoWays = lead === 0 && cells.find((_, row) => (point[row] ?? NaN) - (readings.comma[row] ?? NaN));
  const format = chosen ?? (twoWays ? presumed : undefined) ?? (lead < 0 ? 'comma' : 'point');
  const values = Float64Array.from(readings[format], (value) => value ?? NaN);
  const first = readings[format].indexOf(undefined);
  const odd =
    first < 0 ? {} : { odd: `row ${rows[first]?.number} holds ${quote(cells[first] ?? '')}, which is not a number` };
  const texts = Math.min(faults('point'), faults('comma'));
  if (texts > 0 && texts > count(cells, isNumber)) return { values, ...odd };
  return { values, format, ...odd, ...(twoWays && !chosen && { twoWays, unsure: !presumed }) };
}

/** In one column alone, a sum of fewer numbers may well be chance. */
const SURE_TERMS = 8;
/** A match is weighed in digits: chance gives one of 2 digits to about one row in 100. */
const DIGITS = { likely: 2, striking: 3, sure: 4 };

const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** What the last digit of a cell is worth. */
function unitOf(cell: string, format?: NumberFormat): number {
  const decimals = (format === 'comma' ? /,(\d+)/ : /\.(\d+)/).exec(cell)?.[1]?.length ?? 0;
  return 10 ** (Number(/e([+-]?\d+)/i.exec(cell)?.[1] ?? 0) - decimals);
}

/** Whether the number in row `at` is the sum of those above it, or their mean as far as it is printed. */
function matchOf({ values, format }: Column, at: number, cell: string) {
  const [value = NaN, above] = [values[at], values.subarray(0, at).filter((term) => !Number.isNaN(term))];
  const [sum, whole, unit] = [total(above), above.every(Number.isInteger), unitOf(cell, format)];
  const mean = sum / above.length;
  if (!Number.isFinite(mean)) return undefined;
  const byTerms = above.filter(Boolean).length >= SURE_TERMS ? DIGITS.sure : DIGITS.likely;
  if (Math.abs(value - sum) <= (whole ? 0 : 1e-3 * Math.abs(sum)) && !above.includes(value)) {
    return { kind: 'sum', digits: byTerms };
  }
  if (Math.abs(value - mean) > unit / 2 + 1e-9 * Math.abs(mean)) return undefined;
  if (whole && !Number.isInteger(value)) return { kind: 'mean', digits: byTerms };
  // Real rows lie near the mean too: it says little if it is coarse for the column's spread, or a usual value.
  const spread = Math.sqrt(total(above.map((term) => (term - mean) ** 2)) / above.length);
  const chance = Math.max(unit / spread, above.filter((term) => term === value).length / above.length);
  return { kind: 'mean', digits: clamp(-Math.log10(chance), 0, byTerms === DIGITS.sure ? Infinity : 1) };
}

/** Of the last three rows, the first that surely sums up those above it, or else the first that may. */
function summaryOf(rows: readonly Row[], columns: readonly Column[]) {
  const digitsOf = (matches: { digits: number }[]): number => matches.reduce((sum, { digits }) => sum + digits, 0);
  const found = rows.slice(Math.max(3, rows.length - 3)).flatMap((row) => {
    const at = rows.lastIndexOf(row);
    const filled = columns.filter(({ format, index, values }) => format && !index && !Number.isNaN(values[at]));
    const matches = filled.flatMap((column) => matchOf(column, at, row.cells[columns.indexOf(column)] ?? '') ?? []);
    const most = 2 * matches.length >= filled.length;
    // In some of its columns, a real row can be a short sum, or the mean, as the centre of a designed experiment is.
    const longSums = matches.filter(({ kind, digits }) => kind === 'sum' && digits === DIGITS.sure);
    const proof = matches.length === filled.length ? matches : longSums;
    const shown = most ? digitsOf(matches) >= DIGITS.likely : matches.some(({ digits }) => digits >= DIGITS.striking);
    const kind = [...new Set(matches.filter(({ digits }) => digits > 0).map((match) => match.kind))].join(' or ');
    return shown ? [{ at, kind, sure: most && digitsOf(proof) >= DIGITS.sure, number: row.number }] : [];
  });
  return found.find(({ sure }) => sure) ?? found[0];
}

/** Whether the header has no cell at all over the rows' names, as pandas prints a table and R writes one. */
function lacksCorner([first, ...rest]: readonly Row[], separator: Separator): boolean {
  const isLonger = (row?: Row): boolean => row?.cells.length === (first?.cells.length ?? 0) + 1;
  if (!first || !isLonger(rest[0]) || first.cells[0] === '#') return false;
  if (separator === 'space') return !hasNumbers(first) || rest[0]?.cells[0] === '0';
  // Otherwise it may be a title, or the rows may end with a separator. R's names for rows never repeat.
  const labels = rest.map(({ cells }) => cells[0]);
  const named =
    first.cells.length > 1 ? new Set(labels).size === rest.length : labels.every((label, at) => label === `${at + 1}`);
  const isData = (row: Row): boolean => isLonger(row) && row.cells.some((cell) => !isText(cell));
  return named && first.cells.some(isText) && rest.every(isData) && rest.some(({ cells }) => cells.at(-1));
}

/** The rows that are not blank or a rule, with the names over their columns. */
function filledRows(lines: readonly Row[], separator: Separator): Row[] {
  const width = lines.find((row) => row.cells[0] !== '#' && hasNumbers(row))?.cells.length ?? 0;
  const filled = lines
    .filter(({ cells }) => cells.some((cell) => cell && !RULE.test(cell)))
    // Markdown's rule may be as short as “|:-:|-|”.
    .filter(({ cells }, at) => !(separator === 'bar' && at === 1 && /^[-:]+$/.test(cells.join(''))))
    // NumPy's savetxt puts “# ” before the names.
    .map((row) => (row.cells[0] === '#' && row.cells.length > width ? { ...row, cells: row.cells.slice(1) } : row));
  const [first] = filled;
  if (!first || !filled.some(hasNumbers)) throw new Error('There are no numbers in the text.');
  return lacksCorner(filled, separator) ? filled.with(0, { ...first, cells: ['', ...first.cells] }) : filled;
}

/** Where commas or spaces lie between the columns, decimals have a point, unless the table shows otherwise. */
function usualFormat(rows: readonly Row[], separator: Separator): NumberFormat | undefined {
  const hasDecimalComma = (cell: string): boolean => isNumber(cell) && numberIn(cell, 'point') === undefined;
  const otherwise = rows.slice(0, ROWS_TO_JUDGE_BY).some(({ cells }) => cells.some(hasDecimalComma));
  return ['comma', 'space'].includes(separator) && !otherwise ? 'point' : undefined;
}

export function readTable(given: string, reading: Reading = {}) {
  const text = given.replace(/\r\n?/g, '\n');
  const start = text.split('\n', ROWS_TO_JUDGE_BY).join('\n');
  const separator = reading.separator ?? separatorOf(start);
  const { rows: lines, error } = split(text, separator);
  if (error) throw new Error(`Row ${(error.row ?? 0) + 1}: ${error.message}.`);
  const filled = filledRows(lines, separator);
  const header = reading.header ?? headerOf(filled.slice(0, ROWS_TO_JUDGE_BY));
  const names = filled.find(({ number }) => number === header)?.cells ?? [];
  const below = filled.filter(({ number }) => number > header);
  const printed = separator === 'space' || header === 0;
  if (printed && below.some(({ cells }) => cells.includes('...') || cells.includes('…'))) throw new Error(CUT_SHORT);

  const width = Math.max(names.length, below.find(hasNumbers)?.cells.length ?? 0);
  // In one column, a row with no number is a gap in the list. In several, it is a note or a row of units.
  const rows = width === 1 ? lines.slice(header, below.at(-1)?.number ?? 0) : below;
  const last = below.findLast(hasNumbers)?.number ?? 0;
  const data = rows.filter((row) => hasNumbers(row) || !row.cells.some(isText) || (width === 1 && row.number < last));
  const wide = rows.find(({ cells }) => cells.slice(width).some(Boolean) && cells.slice(width - 1).some(isNumber));
  if (wide) throw new Error(`Row ${wide.number} has ${wide.cells.length} cells, and the table has ${width} columns.`);

  const presumed = reading.format ?? usualFormat(rows, separator);
  const end = range(width).findLast((at) => Boolean(names[at]) || rows.some(({ cells }) => cells[at])) ?? 0;
  const firstNamed = names.findIndex((name) => name && name !== 'Unnamed: 0');
  const columnsOf = (chosen: readonly Row[]): Column[] =>
    range(end + 1).map((at) => ({
      name: names[at]?.replace(/\s+/g, ' ') || `column ${at + 1}`,
      index: at < firstNamed,
      ...readColumn(at, chosen, reading.formats?.[at], presumed),
    }));
  const all = columnsOf(data);
  const summary = summaryOf(data, all);
  const proposed = new Set(summary?.sure ? data.slice(0, summary.at) : data);
  const used = rows.filter((row) => reading.used?.[row.number] ?? proposed.has(row));
  const columns = used.length === data.length && used.every((row, at) => row === data[at]) ? all : columnsOf(used);
  const commas = reading.separator === undefined && separator === 'comma' ? commasInDoubt(start) : undefined;
  return { separator, commas, top: filled.slice(0, 20), header, rows, used, summary, columns };
}
