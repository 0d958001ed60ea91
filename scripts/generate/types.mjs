// TypeScript's names for the types in the catalog of operators.

/** @typedef {import('../../wasm/src/options/catalog.js').TypeInfo} TypeInfo */
/** @typedef {import('../../wasm/src/options/catalog.js').FieldInfo} FieldInfo */
/** @typedef {import('../../wasm/src/options/catalog.js').OperatorInfo} OperatorInfo */

/** @param {string} name */
export const camelCase = (name) => name.replace(/_[a-z]/g, (joint) => joint.slice(1).toUpperCase());

const LIST = 'number | readonly number[]';
const PAIR = '[number, number]';

/** What each plain kind takes, and what reading it gives. */
const PLAIN = {
  boolean: ['boolean', 'boolean'],
  integer: ['number', 'number'],
  float: ['number', 'number'],
  number: ['number', 'number'],
  text: ['string', 'string'],
  scalar: ['number | bigint | boolean', 'number'],
  tensor: ['TensorLike', 'TensorLike'],
  operand: ['Operand', 'Operand'],
  shape: ['readonly number[]', 'number[]'],
  integers: [LIST, 'number | number[]'],
  pair: [LIST, PAIR],
  optionalPair: ['number | readonly (number | null)[]', '[number | null, number | null]'],
  numberPair: [LIST, PAIR],
  padding: [`${LIST} | 'same' | 'valid'`, `${PAIR} | 'same' | 'valid'`],
  any: ['unknown', 'unknown'],
  only: ['Only<Name>', 'never'],
};

/** @param {TypeInfo} type */
export const itemOf = (type) => type.item ?? type;

/**
 * @param {TypeInfo} type
 * @returns {string}
 */
export function takes(type) {
  const kind = type.kind;
  if (kind === 'choice') return (type.choices ?? []).map((name) => `'${name}'`).join(' | ');
  if (kind === 'optional') return `${takes(itemOf(type))} | null`;
  if (kind === 'list') return itemOf(type).kind === 'float' ? 'ArrayLike<number>' : `readonly ${takes(itemOf(type))}[]`;
  if (kind !== 'record') return PLAIN[kind][0] ?? '';
  return type.name ? `${type.name}Like` : `{\n${keysOf(type)}\n}${alone(type)}`;
}

/**
 * @param {TypeInfo} type
 * @returns {string}
 */
export function gives(type) {
  const kind = type.kind;
  if (kind === 'choice') return takes(type);
  if (kind === 'optional') return `${gives(itemOf(type))} | null`;
  if (kind === 'list') return `${gives(itemOf(type))}[]`;
  return kind === 'record' ? (type.name ?? 'unknown') : (PLAIN[kind][1] ?? '');
}

/** As an option, a tensor may be null. @param {FieldInfo} field */
export const orNull = (field) => (field.type.kind === 'tensor' ? ' | null' : '');

/** C++'s words about the names in them, in JavaScript's spelling. @param {string} text */
export const inJavaScript = (text) => text.replace(/`[^`]*`/g, camelCase);

/**
 * @param {FieldInfo} field
 * @param {boolean} isRequired
 */
export function commentOn(field, isRequired) {
  const pair = /pair|padding/i.test(itemOf(field.type).kind);
  const fallback = field.default === null || isRequired ? '' : ` Default: \`${JSON.stringify(field.default)}\`.`;
  return `  /** ${inJavaScript(field.help)}${pair ? ' One number, or `[height, width]`.' : ''}${fallback} */`;
}

/** The members of an options struct's plain form. @param {TypeInfo} type */
export function keysOf({ fields = [], required = 0 }) {
  const keys = fields.map((field, index) => {
    const [name, value] = [camelCase(field.name), takes(field.type) + orNull(field)];
    const key = index < required ? `${name}: ${value}` : `${name}?: ${value} | undefined`;
    return `${commentOn(field, index < required)}\n  ${key};`;
  });
  return keys.join('\n');
}

/** The value that may stand for the whole struct, as one more member of a union. @param {TypeInfo} type */
export function alone({ fields = [], positional }) {
  return positional === 1 && fields[0] ? ` | NonNullable<${takes(fields[0].type)}>` : '';
}

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {boolean} isOptional
 * @property {TypeInfo} type
 */

/**
 * @param {OperatorInfo} operator
 * @returns {Parameter[]}
 */
export function parametersOf({ parameters, types }) {
  return types.map((type, index) => {
    const word = parameters.split(' ')[index] ?? '';
    // The key is "only", and it may come among the options instead.
    const name = type.kind === 'only' ? 'selection' : camelCase(word.replace('?', ''));
    return { name, isOptional: word.endsWith('?'), type };
  });
}
