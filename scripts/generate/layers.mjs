// The classes of the layers.
import { withTypeImports } from './functions.mjs';
import { positionalOf } from './options.mjs';
import { signaturesOf, spelt } from './signatures.mjs';
import { camelCase, commentOn, gives, parametersOf, takes } from './types.mjs';

/** @typedef {import('./types.mjs').OperatorInfo} OperatorInfo */
/** @typedef {import('./types.mjs').TypeInfo} TypeInfo */

/**
 * The names of an operator's parameters as a layer's method, in which the layer gives "module" and "tensors".
 * @param {OperatorInfo} operator
 */
function keysOf(operator) {
  return parametersOf(operator).map(({ name }) => (name === 'options' && operator.family !== 'nn' ? 'module' : name));
}

/**
 * @param {string} method
 * @param {OperatorInfo} operator
 */
function declareMethod(method, operator) {
  const keys = keysOf(operator);
  const [signature] = signaturesOf(operator);
  const parameters =
    signature?.parameters.filter((_, index) => !['module', 'tensors'].includes(keys[index] ?? '')) ?? [];
  return signature ? `  ${method}${spelt({ ...signature, parameters })};\n` : '';
}

/**
 * @param {TypeInfo} options
 * @param {string[]} tensors
 */
function declareProperties({ fields = [], required = 0 }, tensors) {
  const mayLackWeight = fields.some(({ name }) => name.endsWith('affine'));
  const accessors = tensors.map(camelCase).map((key) => {
    const gotten = `Tensor<FloatType>${key === 'weight' && !mayLackWeight ? '' : ' | null'}`;
    return `  /** Writing to it changes the layer. A tensor that is assigned is copied. */
  get ${key}(): ${gotten};
  set ${key}(value: TensorLike${key === 'bias' ? ' | null' : ''});\n`;
  });
  const options = fields.map((field, index) => {
    const key = camelCase(field.name);
    if (tensors.includes(key) || field.type.kind === 'tensor') return '';
    const setter = tensors.length > 0 ? '' : `  set ${key}(value: ${takes(field.type)});\n`;
    return `${commentOn(field, index < required)}\n  get ${key}(): ${gives(field.type)};\n${setter}`;
  });
  return [...accessors, ...options].join('');
}

/**
 * @param {string} name
 * @param {TypeInfo} options
 */
function declareConstructors(name, options) {
  const { name: Class = '', fields = [], required = 0 } = options;
  if (fields.length === 0) return `  new (): ${name};\n`;
  const positional = positionalOf(options).map(({ name: key, type }) => `${key}: ${type}`);
  const forms = [`options${required > 0 ? '' : '?'}: ${Class} | ${Class}Object`];
  for (let count = Math.max(required, 1); count <= positional.length; count++) {
    forms.push([...positional.slice(0, count), `options?: Partial<${Class}Object>`].join(', '));
  }
  if (positional.length === 1) forms.push(`options: ${Class}Like`);
  return forms.map((form) => `  new (${form}): ${name};\n`).join('');
}

/**
 * @param {import('./headers.mjs').Layer} layer
 * @param {Map<string, OperatorInfo>} operators
 */
function declareLayer({ name, operator, help }, operators) {
  const { types: [options = { kind: 'record' }] = [], result } = operators.get(name) ?? {};
  const tensors = result?.fields?.map((field) => field.name) ?? [];
  const methods = Object.entries({ forward: operator, forwardWithIndices: `${operator}_with_indices` }).flatMap(
    ([method, own]) => {
      const found = operators.get(own);
      return found ? [{ method, found }] : [];
    },
  );
  const calls = methods.map(
    ({ method, found }) => `${method}: '${[camelCase(found.name), ...keysOf(found)].join(' ')}'`,
  );
  const Class = options.fields?.length ? `options.${options.name ?? ''}` : '';
  const own = tensors.length > 0 ? 'They can be read, not set.' : 'Setting one changes the layer.';
  const spec = `name: '${name}', Options: ${Class || 'NoOptions'}, methods: { ${calls.join(', ')} }`;
  return `
/** ${help} */
export interface ${name} extends Module {
${Class && `  /** The layer's own. ${own} */\n  readonly options: ${Class};\n`}${declareProperties(options, tensors)}${methods.map(({ method, found }) => declareMethod(method, found)).join('')}}

/** ${help} */
export const ${name} = /* @__PURE__ */ layerClass({ ${spec}${tensors.length > 0 ? `, tensors: ${JSON.stringify(tensors)}` : ''} }) as {
${declareConstructors(name, options).replace(/\b\w+Options\b/g, 'options.$&')}  readonly prototype: ${name};
};
`;
}

/**
 * @param {readonly import('./headers.mjs').Layer[]} layers
 * @param {Map<string, OperatorInfo>} operators
 */
export function layersModule(layers, operators) {
  return withTypeImports(`import { layerClass } from '../nn/layer.js';
import type { Module } from '../nn/module.js';
import { builderClass } from '../options/builder.js';
import * as options from './options.js';

const NoOptions = /* @__PURE__ */ builderClass('NoOptions') as new () => object;
${layers.map((layer) => declareLayer(layer, operators)).join('')}`);
}
