// docs/functions.md.
import { camelCase, itemOf, parametersOf } from './types.mjs';

/** @typedef {import('./types.mjs').TypeInfo} TypeInfo */
/** @typedef {import('./types.mjs').OperatorInfo} OperatorInfo */

const FAMILIES = {
  create: 'Making tensors',
  tensor: 'Converting',
  shape: 'Shapes and rearranging',
  elementwise: 'Elementwise',
  reduce: 'Reductions',
  matmul: 'Matrix products',
  conv: 'Convolutions',
  pool: 'Pooling',
  norm: 'Normalisation',
  sample: 'Sampling',
  resize: 'Resizing',
  loss: 'Loss',
  quantize: 'Quantization',
};

/** The options from `first` on, each with its default or its choices. @param {TypeInfo | undefined} type */
function listOptions(type, first = 0) {
  const { fields = [], required = 0 } = type ?? {};
  const listed = fields.map((field, index) => {
    const name = `\`${camelCase(field.name)}\``;
    const choices = itemOf(field.type).choices?.map((choice) => (choice === field.default ? `**${choice}**` : choice));
    if (choices) return `${name} (${choices.join(', ')})`;
    const isSame = Array.isArray(field.default) && field.default.length === 2 && field.default[0] === field.default[1];
    const value = isSame && Array.isArray(field.default) ? field.default[0] : field.default;
    return value === null || index < required ? name : `${name} ${JSON.stringify(value)}`;
  });
  return listed.slice(first).join(', ');
}

/** The name of a layer's builder class. @type {(type: TypeInfo | undefined, layer: string) => string} */
function builderOf(type, layer) {
  const name = type?.alias?.startsWith(layer) ? type.alias : type?.name;
  return name && type?.fields?.length ? `\`${name}\`` : '';
}

/** @param {string[][]} rows */
const table = (rows) =>
  rows.map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`).join('');

/** @param {OperatorInfo & { help: string }} operator */
function functionRow(operator) {
  const parameters = parametersOf(operator).filter(({ name }) => name !== 'selection');
  const listed = parameters.map(({ name, isOptional }) => `${name === 'options' ? 'o' : name}${isOptional ? '?' : ''}`);
  const options = parameters.find(({ name }) => name === 'options')?.type;
  const members = operator.result.fields?.map(({ name }) => camelCase(name)) ?? [];
  const result = members.length > 0 ? ` Gives \`{ ${members.join(', ')} }\`.` : '';
  const own = operator.name.endsWith('_backward') ? "the forward call's, and `only`" : listOptions(options);
  const Class = options?.name && !operator.name.endsWith('_backward') ? `\`${options.name}\`: ` : '';
  return [`\`${camelCase(operator.name)}(${listed.join(', ')})\``, operator.help + result, Class + own];
}

/**
 * @param {readonly (OperatorInfo & { help: string })[]} functions
 * @param {readonly import('./headers.mjs').Layer[]} layers
 * @param {Map<string, OperatorInfo>} operators
 */
export function reference(functions, layers, operators) {
  const rule = ['---', '---', '---'];
  const families = [...new Set([...Object.keys(FAMILIES), ...functions.map(({ family }) => family)])].map((family) => {
    const rows = functions.filter((own) => own.family === family).map(functionRow);
    const title = /** @type {Partial<Record<string, string>>} */ (FAMILIES)[family] ?? family;
    return `\n## ${title}\n\nFamily \`${family}\`.\n\n${table([['Function', 'Does', 'Options'], rule, ...rows])}`;
  });
  const layerRows = layers.map(({ name, help }) => {
    const options = operators.get(name)?.types[0];
    const required = options?.fields?.slice(0, options.required).map((field) => camelCase(field.name)) ?? [];
    return [
      `\`${name}(${required.join(', ')})\``,
      help,
      [builderOf(options, name), listOptions(options, required.length)].filter(Boolean).join(': '),
    ];
  });
  return `# Functions and layers

The build writes this page from the operators' declarations. [Tensors](tensors.md) has the rules that they share.

A \`?\` marks an argument that may be left out, and \`o\` is the options, shown with their defaults. A function whose first
argument is a tensor is a method too. C++ has the same names in snake_case; see the [C++ reference](cpp.md).
${families.join('')}
## Layers

Family \`nn\`. The options follow the required arguments, by name. [Modules](modules.md) shows how to build a model.

${table([['Layer', 'Does', 'Options'], rule, ...layerRows])}`;
}
