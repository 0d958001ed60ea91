// The typed wrappers of the operators, and the same as methods of tensors.
import { signaturesOf, spelt } from './signatures.mjs';
import { camelCase, gives, itemOf, parametersOf } from './types.mjs';

/** @typedef {import('./types.mjs').OperatorInfo & { help: string }} Documented */
/** @typedef {import('./types.mjs').TypeInfo} TypeInfo */

/** Imports the types that `code` names. @param {string} code */
export function withTypeImports(code) {
  const modules = {
    '../results.js': /\b(Gradients|Only|Pooled|Quantized)(?=<)/g,
    '../tensor/dtype.js': /\b(DType|FloatType)\b/g,
    '../tensor/promotion.js': /\b(Operand|Floating|Promoted|Summed)\b(?=[<,>)])/g,
    '../tensor/tensor.js': /\b(DTypeOf|FloatTensor|Tensor(?=<)|TensorLike)\b/g,
    './options.js': /\b\w+Options(Like|Object)\b/g,
  };
  const imports = Object.entries(modules).map(([module, pattern]) => {
    const names = [...new Set(code.match(pattern))];
    return names.length > 0 ? `import type { ${names.join(', ')} } from '${module}';\n` : '';
  });
  return imports.join('') + code;
}

/**
 * @param {Documented} operator
 * @param {boolean} isExported
 */
function declareFunction(operator, isExported = true) {
  const name = camelCase(operator.name);
  const keys = parametersOf(operator).map((parameter) => parameter.name);
  const signatures = signaturesOf(operator).map((signature) => `  /** ${operator.help} */\n  ${spelt(signature)};\n`);
  return `
/** ${operator.help} */
${isExported ? 'export ' : ''}const ${name}: {
${signatures.join('')}} = /* @__PURE__ */ operator('${name}', '${keys.join(' ')}');
`;
}

/** @param {Documented} operator */
function declareMethod(operator) {
  const methods = signaturesOf(operator).map((signature) => {
    const own = signature.parameters[operator.name === 'where' ? 1 : 0];
    const parameters = signature.parameters.filter((parameter) => parameter !== own);
    if (own) parameters.unshift({ ...own, name: 'this' });
    return `    /** ${operator.help} */\n    ${camelCase(operator.name)}${spelt({ ...signature, parameters })};\n`;
  });
  return methods.join('');
}

/** @param {readonly Documented[]} operators */
export function functionsModule(operators) {
  const methods = operators.filter(({ types: [first] }) => first && ['tensor', 'operand'].includes(first.kind));
  // As in PyTorch, `to` is only a method.
  const functions = operators.map((operator) => declareFunction(operator, operator.name !== 'to'));
  return withTypeImports(`import { addMethods, operator } from '../call/call.js';
${functions.join('')}
declare module '../tensor/tensor.js' {
  interface Tensor<D extends DType> {
${methods.map(declareMethod).join('')}  }
}

addMethods({ ${methods.map(({ name }) => camelCase(name)).join(', ')} });
`);
}

/**
 * The interfaces of a result and of its parts.
 * @param {TypeInfo} type
 * @returns {string}
 */
function declareResult(type) {
  const { name, fields = [] } = itemOf(type);
  if (!name) return '';
  const members = fields.map(
    (field) => `${field.help && `  /** ${field.help} */\n`}  ${camelCase(field.name)}: ${gives(field.type)};\n`,
  );
  return `${fields.map((field) => declareResult(field.type)).join('')}\nexport interface ${name} {\n${members.join('')}}\n`;
}

/** @param {readonly Documented[]} operators */
export function traceModule(operators) {
  return withTypeImports(`import type { operator as Operator } from '../call/call.js';
import { Tensor } from '../index.js';

const operator = Reflect.get(Tensor, Symbol.for('kernlet.operator')) as typeof Operator;
${operators.map((operator) => declareResult(operator.result) + declareFunction(operator)).join('')}`);
}
