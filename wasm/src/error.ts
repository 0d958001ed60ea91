/** Every refusal. The message names the function, what it expected and what it got. The library works as before. */
export class KernletError extends Error {
  override readonly name = 'KernletError';
}

/** @internal */
export function refuse(caller: string, reason: string, cause?: unknown): never {
  throw new KernletError(`${caller}: ${reason}`, cause === undefined ? undefined : { cause });
}

/** @internal */
export function refuseValue(caller: string, name: string, expected: string, value: unknown): never {
  refuse(caller, `expected ${name} to be ${expected}, got ${describe(value)}`);
}

/** @internal */
export const OUT_OF_MEMORY = 'out of memory; dispose of pinned tensors, end a scope, or work on smaller pieces';

/** @internal What `Object.prototype.toString` calls it: 'Object', 'Map', 'ImageData'. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** @internal */
export function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

/** @internal C++ names things in snake_case. */
export const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, first: string) => first.toUpperCase());

/** @internal Longer than any name that Kernlet knows. */
export const MAX_TEXT = 80;

function describePrimitive(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_TEXT));
  if (typeof value === 'symbol' || typeof value === 'function') return `a ${typeof value}`;
  return String(value);
}

/** @internal A value in a few words, for a message. */
export function describe(value: unknown): string {
  if (typeof value !== 'object' || value === null) return describePrimitive(value);
  if (!Array.isArray(value)) return withArticle(tagOf(value).replace(/^Object$/, 'object'));
  const items: unknown[] =
    value.length <= 8 ? Array.from({ length: value.length }, (_, at): unknown => value[at]) : [[]];
  const flat = items.every((item) => typeof item !== 'object' || item === null);
  return flat ? `[${items.map(describePrimitive).join(', ')}]` : `an array of length ${value.length}`;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const letter of a) {
    let diagonal = 0;
    let left = Infinity;
    row = row.map((above, column) => {
      left = Math.min(above + 1, left + 1, column ? diagonal + Number(letter !== b[column - 1]) : Infinity);
      diagonal = above;
      return left;
    });
  }
  return row[b.length] ?? 0;
}

/** For keys that are not misspelt, in lower case and without underscores. */
const ADVICE = new Map([
  ['returnindices', 'use the form that ends in WithIndices'],
  ['inplace', 'leave it out, since nothing works in place'],
  // The one enumerable key of a builder.
  ['builder', 'spread builder.toJSON(), not the builder'],
]);

/** @internal */
export function unknownOption(key: string, known: readonly string[]): string {
  const plain = key.slice(0, MAX_TEXT).replaceAll('_', '').toLowerCase();
  const distance = (name: string): number => editDistance(plain, name.toLowerCase());
  const [nearest] = known.filter((name) => distance(name) <= 2).sort((a, b) => distance(a) - distance(b));
  const listed = known.length > 0 ? `the options are ${known.join(', ')}` : 'there are none';
  const advice = ADVICE.get(plain) ?? (nearest ? `did you mean "${nearest}"?` : listed);
  return `unknown option ${describe(key)}; ${advice}`;
}

/** @internal Checks the options of a function that runs in JavaScript alone. */
export function checkKeys(caller: string, options: unknown, known: readonly string[]): void {
  if (tagOf(options) !== 'Object') refuseValue(caller, 'options', 'a plain object', options);
  for (const key of Object.keys(options as object)) if (!known.includes(key)) refuse(caller, unknownOption(key, known));
}
