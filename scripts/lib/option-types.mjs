// Writes the TypeScript classes and types of the options from the schema of the C++ structs.

/** @typedef {import('../../wasm/src/schema.js').OptionField} Field */
/** @typedef {{ name: string, builder: string, fields: Field[] }} OptionsClass */

/** What each kind of field takes, and what reading it gives. */
const TYPES = {
  boolean: ['boolean', 'boolean'],
  integer: ['number', 'number'],
  number: ['number', 'number'],
  pair: ['number | readonly number[]', '[number, number]'],
  optionalPair: ['number | readonly (number | null)[]', '[number | null, number | null]'],
  numberPair: ['number | readonly number[]', '[number, number]'],
  shape: ['readonly number[]', 'number[]'],
  numbers: ['readonly number[]', 'number[]'],
  tensor: ['TensorLike', 'TensorLike'],
};

/** @param {Field} field */
function typesOf(field) {
  const choices = field.choices?.map(({ name }) => `'${name}'`).join(' | ') ?? '';
  const [takes = '', gives = ''] = field.type === 'choice' ? [choices, choices] : TYPES[field.type];
  const orNull = field.nullable ? ' | null' : '';
  return { takes: takes + orNull, gives: gives + orNull };
}

/** @param {Field} field */
function comment(field) {
  const pair = /pair/i.test(field.type) ? ' One number, or `[height, width]`.' : '';
  const fallback = field.default === null ? '' : ` Default: \`${JSON.stringify(field.default)}\`.`;
  return `  /** ${field.help}${pair}${fallback} */`;
}

/** @param {OptionsClass} entry */
function declareClass({ name, fields }) {
  const positional = fields.filter((field) => field.positional);
  const parameters = positional.map((field) => `${field.name}?: ${typesOf(field).takes}`);
  const alone = positional.length === 1 ? positional.map((field) => ` | NonNullable<${typesOf(field).takes}>`) : [];
  const key = (/** @type {Field} */ field) =>
    field.required ? `${field.name}: ${typesOf(field).takes}` : `${field.name}?: ${typesOf(field).takes} | undefined`;
  const methods = (/** @type {Field} */ field) =>
    `${comment(field)}\n  ${field.name}(value: ${typesOf(field).takes}): this;\n` +
    `${comment(field)}\n  ${field.name}(): ${typesOf(field).gives};`;
  return `
/** \`${name}\` as a plain object. */
export interface ${name}Object {
${fields.map((field) => `${comment(field)}\n  ${key(field)};`).join('\n')}
}

/** A builder. A method sets its option and returns the builder, or with no argument reads the option. */
export interface ${name} {
  readonly [Symbol.toStringTag]: '${name}';
${fields.map(methods).join('\n')}
  /** Every option, as a plain object. */
  toJSON(): ${name}Object;
}

/** A builder, as in libtorch. It needs no \`delete()\`. */
export const ${name} = /* @__PURE__ */ builderClass('${name}') as {
  new (${parameters.join(', ')}): ${name};
  new (options: ${name} | Partial<${name}Object>): ${name};
  readonly prototype: ${name};
};

/** Each form in which these options can be given. */
export type ${name}Like = ${name} | ${name}Object${alone.join('')};
`;
}

/** @param {OptionsClass} entry */
function declareAlias({ name, builder }) {
  const types = ['', 'Object', 'Like'].map((suffix) => `export type ${name}${suffix} = ${builder}${suffix};\n`);
  return `\n/** The same class as \`${builder}\`. */\nexport const ${name} = ${builder};\n${types.join('')}`;
}

/** @param {readonly OptionsClass[]} classes */
export function optionTypes(classes) {
  return `// Generated from the C++ options structs by scripts/build-package.mjs.
import { builderClass } from '../builder.js';
import type { TensorLike } from '../tensor.js';

/** The keys of \`schema()\`. */
export type OptionsClassName = ${classes.map(({ name }) => `'${name}'`).join(' | ')};
${classes.map((entry) => (entry.name === entry.builder ? declareClass(entry) : declareAlias(entry))).join('')}`;
}
