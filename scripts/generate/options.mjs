// The classes and types of the options.
import { alone, camelCase, commentOn, gives, keysOf, orNull, takes } from './types.mjs';

/** @typedef {import('./types.mjs').TypeInfo} TypeInfo */

/** The arguments that a builder's constructor takes in order. @param {TypeInfo} type */
export function positionalOf({ fields = [], positional = 0 }) {
  return fields.slice(0, positional).map((field) => ({ name: camelCase(field.name), type: takes(field.type) }));
}

/** @param {TypeInfo} type */
function declareClass(type) {
  const { name = '', fields = [], required = 0 } = type;
  const methods = fields.map((field, index) => {
    const [comment, method] = [commentOn(field, index < required), camelCase(field.name)];
    return (
      `${comment}\n  ${method}(value: ${takes(field.type)}${orNull(field)}): this;\n` +
      `${comment}\n  ${method}(): ${gives(field.type)}${orNull(field)};`
    );
  });
  const parameters = positionalOf(type).map((field) => `${field.name}?: ${field.type}`);
  return `
/** \`${name}\` as a plain object. */
export interface ${name}Object {
${keysOf(type)}
}

/** A builder. A method sets its option and returns the builder, or with no argument reads the option. */
export interface ${name} {
  readonly [Symbol.toStringTag]: '${name}';
${methods.join('\n')}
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
export type ${name}Like = ${name} | ${name}Object${alone(type)};
`;
}

/** @param {TypeInfo} type */
function declareAlias({ name = '', alias }) {
  if (!alias) return '';
  const types = ['', 'Object', 'Like'].map((suffix) => `export type ${alias}${suffix} = ${name}${suffix};\n`);
  return `\n/** The same class as \`${name}\`. */\nexport const ${alias} = ${name};\n${types.join('')}`;
}

/** @param {readonly TypeInfo[]} classes */
export function optionsModule(classes) {
  return `import { builderClass } from '../options/builder.js';
import type { TensorLike } from '../tensor/tensor.js';
${classes.map((type) => declareClass(type) + declareAlias(type)).join('')}`;
}

/** @param {readonly TypeInfo[]} classes */
export function namesModule(classes) {
  const names = classes.flatMap(({ name, alias }) => [name, alias]).filter(Boolean);
  return `/** The keys of \`schema()\`. */\nexport type OptionsClassName = '${names.join("' | '")}';\n`;
}
