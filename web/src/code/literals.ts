import { columnsOf, countOf, range, type Values } from '../data/cells';
import { shortestFloat32 } from '../data/format';

export type Language = 'javascript' | 'cpp' | 'python';

const SPECIAL: Record<Language, readonly [string, string]> = {
  javascript: ['NaN', 'Infinity'],
  cpp: ['NAN', 'INFINITY'],
  python: ['math.nan', 'math.inf'],
};

export function numberLiteral(value: number, language: Language): string {
  const [nan, infinity] = SPECIAL[language];
  if (Number.isNaN(value)) return nan;
  if (!Number.isFinite(value)) return value > 0 ? infinity : `-${infinity}`;
  return Math.abs(value) >= 1e10 ? value.toExponential() : String(value);
}

/** How one element is written. */
export type Speller = (value: number) => string;

export const floatSpeller =
  (language: Language): Speller =>
  (value) => {
    const text = numberLiteral(shortestFloat32(value), language);
    if (language !== 'cpp' || !/\d/.test(text)) return text;
    return /[.e]/.test(text) ? `${text}f` : `${text}.f`;
  };

function rowsIn(values: Values, spell: Speller): string[] {
  const columns = columnsOf(values);
  const texts = Array.from(values.data, spell);
  return range(texts.length / columns).map((row) => texts.slice(row * columns, (row + 1) * columns).join(', '));
}

/** Nested lists, a row to a line, as NumPy lays them out. The first line starts `indent` columns in. */
export function nestedLiteral(values: Values, spell: Speller, indent: number): string {
  const rows = rowsIn(values, spell);
  const nest = (depth: number, first: number): string => {
    const [size, ...inner] = values.shape.slice(depth, -1);
    if (size === undefined) return `[${rows[first] ?? ''}]`;
    const parts = range(size).map((part) => nest(depth + 1, first + part * countOf(inner)));
    return `[${parts.join(`,\n${' '.repeat(indent + depth + 1)}`)}]`;
  };
  return values.shape.length === 0 ? (rows[0] ?? '') : nest(0, 0);
}

/** `before`, the nested lists of `values`, then `after`. */
export function nestedStatement(before: string, values: Values, spell: Speller, after: string): string {
  return before + nestedLiteral(values, spell, before.length) + after;
}

/** `before`, the elements in one flat list with a row to a line, then `after`. */
export function flatStatement(before: string, values: Values, spell: Speller, after: string): string {
  return before + rowsIn(values, spell).join(`,\n${' '.repeat(before.length)}`) + after;
}

const HEADERS = { algorithm: /std::(min|max)/, cmath: /NAN|INFINITY|std::(pow|cos)/, cstdio: /std::printf/ };

/** A whole C++ program around `body`, whose lines are already indented. */
export function cppProgram(body: readonly string[], preamble: readonly string[] = []): string {
  const headers = Object.entries(HEADERS).flatMap(([name, use]) =>
    use.test(body.join()) ? [`#include <${name}>`] : [],
  );
  return ['#include <kernlet/kernlet.h>', '', ...headers, '', ...preamble, 'int main() {', ...body, '}'].join('\n');
}
