import Papa from 'papaparse';
import { range } from './cells';
import { formatCount } from './format';
import { hasDecimalCommas, parseNumber, quote, withDecimalPoint, type Row } from './parse-numbers';

export interface Column {
  readonly name: string;
  /** NaN where a cell is empty or marked as missing. */
  readonly values: Float64Array;
  /** Why the column is not one of numbers. */
  readonly problem?: string;
}

export interface Table {
  readonly columns: readonly Column[];
  /** What was skipped. */
  readonly notices: readonly string[];
}

const MAX_CHARACTERS = 30_000_000;
const MAX_COLUMNS = 100;
const ROWS_TO_JUDGE_BY = 200;
const MAX_TITLE_ROWS = 10;
const MISSING = /^(|[-–—.?]|#?n\/?a|#[\w/]+[!?]|nan|null|none)$/i;
const NUMBER_LIKE = /^[+−-]?[.,]?\d[\d.,\s]*(e[+-]?\d+)?$/i;
const SUMMARY = /^((grand |sub)?totals?|sum|mean|average):?$/i;
const FULL_WIDTH = /[！-～]+/g;
const TRUTH = /^(true|false)$/i;

const isNumber = (cell: string): boolean => NUMBER_LIKE.test(cell) || TRUTH.test(cell);
const isText = (cell: string): boolean => !isNumber(cell) && !MISSING.test(cell);
const filled = ({ cells }: Row): number => cells.filter((cell) => cell !== '').length;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Commas come last, because the other marks are chosen so that numbers may hold commas. */
function delimiterOf(text: string): string {
  const splits = (delimiter: string): boolean => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: ROWS_TO_JUDGE_BY, skipEmptyLines: true });
    return median(data.map((cells) => cells.length)) > 1;
  };
  return ['\t', ';', '|'].find(splits) ?? ',';
}

function readRows(text: string): Row[] {
  if (text.length > MAX_CHARACTERS) throw new Error(`The table is too large: the limit is ${MAX_CHARACTERS / 1e6} MB.`);
  if (text.includes('\0')) throw new Error('This is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.');
  const lines = text.replace(/\r\n?/g, '\n');
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter: delimiterOf(lines) });
  const [error] = errors;
  if (error) throw new Error(`Row ${(error.row ?? 0) + 1}: ${error.message}.`);
  return data
    .map((cells, index) => ({
      line: index + 1,
      cells: cells.map((cell) => cell.replace(FULL_WIDTH, (text) => text.normalize('NFKC')).trim()),
    }))
    .filter((row) => filled(row) > 0);
}

/** Where the rows of data begin, and the row of names above them if there is one. Titles are narrower than both. */
function findStart(rows: readonly Row[]): { start: number; header?: Row | undefined } {
  const top = rows.slice(0, ROWS_TO_JUDGE_BY);
  const width = median(top.map(filled));
  const isWide = (row: Row): boolean => filled(row) >= Math.max(Math.min(2, width), width - 1);
  const hasNumbers = (row: Row | undefined): boolean => row?.cells.some(isNumber) ?? false;
  const named = top.findIndex(
    (row, at) => [row, top[at - 1] ?? row].some(isWide) && !hasNumbers(row) && hasNumbers(top[at + 1]),
  );
  const first = top.findIndex((row) => isWide(row) && hasNumbers(row));
  if (first < 0) throw new Error('Expected rows of numbers, with commas, semicolons or tabs between the columns.');
  if (named >= 0 && named < first + MAX_TITLE_ROWS) {
    // A row of units may stand under the names, and is no fuller than they are.
    const [before, last] = [top[named - 1], top[named]];
    const hasUnits = before && last && !hasNumbers(before) && filled(before) >= Math.max(2, filled(last));
    return { start: named + 1, header: hasUnits ? before : last };
  }
  // Names such as 2024 are numbers, but some name is text over a number.
  const overNumbers = top[first]?.cells.some((cell, at) => isText(cell) && isNumber(top[first + 1]?.cells[at] ?? ''));
  return overNumbers ? { start: first + 1, header: top[first] } : { start: first };
}

function readColumn(name: string, index: number, rows: readonly Row[], decimalCommas: boolean): Column {
  const values = new Float64Array(rows.length).fill(NaN);
  for (const [at, { line, cells }] of rows.entries()) {
    const cell = cells[index] ?? '';
    if (MISSING.test(cell)) continue;
    const value = isNumber(cell) ? parseNumber(withDecimalPoint(cell, decimalCommas, `Row ${line}`)) : undefined;
    if (value === undefined || !Number.isFinite(value)) {
      return { name, values, problem: `row ${line} holds ${quote(cell)}, which is not a number` };
    }
    values[at] = value;
  }
  return { name, values };
}

/** Reads a table as spreadsheets save it: any usual delimiter, decimal commas, titles above and totals below. */
export function parseTable(text: string): Table {
  const all = readRows(text);
  const { start, header } = findStart(all);
  const width = (header ?? all[start])?.cells.length ?? 0;
  const isRemark = (row: Row): boolean =>
    SUMMARY.test(row.cells.find((cell) => cell !== '') ?? '') ||
    row.cells.join() === header?.cells.join() ||
    (width > 1 && filled(row) === 1 && isText(row.cells[0] ?? '')) ||
    row.cells[0]?.startsWith('# ') === true;
  const rows = all.slice(start).filter((row) => !isRemark(row));
  const wide = rows.find(({ cells }) => cells.slice(width).some((cell) => cell !== ''));
  if (wide) throw new Error(`Row ${wide.line} has ${wide.cells.length} cells, and the table has ${width} columns.`);
  const used = range(width).filter((index) => rows.some(({ cells }) => cells[index]));
  if (used.length > MAX_COLUMNS) throw new Error(`Expected up to ${MAX_COLUMNS} columns, got ${used.length}.`);

  const numbers = rows.map(({ line, cells }) => ({ line, cells: cells.filter((cell) => NUMBER_LIKE.test(cell)) }));
  const decimalCommas = hasDecimalCommas(numbers, delimiterOf(text), 'auto');
  const nameOf = (index: number): string => (header?.cells[index] ?? '').replace(/\s+/g, ' ') || `column ${index + 1}`;
  const skipped = all.length - rows.length - (header ? 1 : 0);
  return {
    columns: used.map((index) => readColumn(nameOf(index), index, rows, decimalCommas)),
    notices: skipped > 0 ? [`Rows skipped as titles, units, notes or totals: ${formatCount(skipped)}.`] : [],
  };
}
