import type { Cells } from './cells';

export const CUT_SHORT =
  'The text is cut short: “...” stands for missing numbers. Print x.tolist(), or save it as .npy.';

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

export function parseNested(text: string): Cells {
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

/** An array as Python, NumPy, PyTorch and TensorFlow print one. Text of any other form gives nothing. */
export function parseList(text: string): Cells | undefined {
  const trimmed = text.trim();
  const list = unwrap(trimmed);
  // A table may begin with a title in brackets.
  const bracketed = /^[[(]/.test(list) && (/[\])]$/.test(list) || !/^.\p{L}/u.test(list));
  if (!bracketed && list === trimmed) return undefined;
  if (/\.\.\.|…/.test(list)) throw new Error(CUT_SHORT);
  return parseNested(bracketed ? list : `[${list}]`);
}
