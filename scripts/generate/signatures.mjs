// The call signatures of an operator, with the dtype of its result.
import { camelCase, gives, itemOf, parametersOf, takes } from './types.mjs';

/** @typedef {import('./types.mjs').OperatorInfo} OperatorInfo */
/** @typedef {import('./types.mjs').TypeInfo} TypeInfo */
/** @typedef {{ name: string, isOptional: boolean, type: string }} Typed */
/** @typedef {{ generics: string[], parameters: Typed[], result: string }} Signature */

/** In the order of `kernlet::Gives`. T is the first tensor, A and B the operands, and C the dtype that was chosen. */
const DTYPES = [
  'DTypeOf<T>',
  'Extract<DTypeOf<T>, FloatType>',
  'Promoted<A, B>',
  'Floating<Promoted<A, B>>',
  'Summed<DTypeOf<T>>',
  'C',
  "'bool'",
  "'int64'",
  "'float32'",
  'DType',
];

/**
 * @param {TypeInfo} type
 * @param {string} dtype
 * @returns {string}
 */
function resultOf(type, dtype) {
  const { name, fields = [] } = type;
  if (type.kind === 'tensor') return dtype === DTYPES[1] ? 'FloatTensor<T>' : `Tensor<${dtype}>`;
  if (type.kind === 'list') return `${resultOf(itemOf(type), dtype)}[]`;
  if (name === 'Pooled') return 'Pooled<T>';
  if (name === 'Quantized') return `Quantized<Extract<${dtype}, 'uint8' | 'int32'>>`;
  if (name === 'Gradients') {
    const always = fields.filter((field) => field.name !== 'bias').map((field) => `'${field.name}'`);
    const bias = always.length < fields.length ? " & Partial<Gradients<T, 'bias'>>" : '';
    return `[Name] extends [never] ? Gradients<T, ${always.join(' | ')}>${bias} : Gradients<T, Name>`;
  }
  if (name || type.kind !== 'record') return gives(type);
  const members = fields.map(
    (field) => `${camelCase(field.name)}: ${resultOf(field.type, field.name === 'indices' ? "'int64'" : dtype)}`,
  );
  return `{ ${members.join('; ')} }`;
}

/**
 * The signature in which every argument has its own place.
 * @param {OperatorInfo} operator
 * @returns {Signature}
 */
function fullSignature(operator) {
  const declared = parametersOf(operator);
  const parameters = declared.map(({ name, isOptional, type }) => ({ name, isOptional, type: takes(type) }));
  let result = resultOf(operator.result, DTYPES[operator.gives] ?? 'DType');
  /** @type {string[]} */
  const generics = [];
  /** Makes type parameters of the first arguments that `pattern` matches. @type {(pattern: RegExp, names: string[]) => string[]} */
  const generalise = (pattern, names) => {
    const free = [...names];
    for (const parameter of parameters.filter(({ name }) => !['gradOutput', 'condition'].includes(name))) {
      const [bound] = pattern.exec(parameter.type) ?? [];
      const name = bound && free.shift();
      if (!name) continue;
      generics.push(`${name} extends ${bound}${parameter.isOptional ? ' = null' : ''}`);
      parameter.type = parameter.type.replace(bound, name);
    }
    return free;
  };
  if (/\bT\b/.test(result)) generalise(/TensorLike/, ['T']);
  if (result.includes('<A, B>')) {
    // The bounds of clamp count as one operand.
    const unused = generalise(/^(TensorLike|Operand|number \| bigint \| boolean \| null)$/, ['A', 'B', 'B2']);
    result = result.replace('<A, B>', ['<A, B | B2>', '<A, B>', '<A>'][unused.length] ?? '');
  }
  if (operator.result.name === 'Gradients') {
    generics.push(`Name extends ${(operator.result.fields ?? []).map(({ name }) => `'${name}'`).join(' | ')} = never`);
    const options = parameters.find(({ name }) => name === 'options');
    if (options) options.type += ` | (${options.type.replace(/Like$/, 'Object')} & Only<Name>)`;
  }
  return { generics, parameters, result };
}

/**
 * Where the options decide the dtype, one signature for those that show it, and one for the rest.
 * @param {OperatorInfo} operator
 * @param {Signature} signature
 * @returns {Signature[]}
 */
function byOptions(operator, signature) {
  const { generics, parameters, result } = signature;
  const last = operator.types.at(-1);
  /** @type {(type: string, isOptional?: boolean) => Typed[]} */
  const withLast = (type, isOptional) =>
    parameters.map((own, index) =>
      index + 1 < parameters.length ? own : { ...own, type, isOptional: isOptional ?? own.isOptional },
    );
  if (last?.fields?.some(({ name }) => name === 'rounding_mode')) {
    const rounded = withLast(`(${takes(last)}) & { roundingMode: string }`, false);
    return [{ generics, parameters: rounded, result: result.replace(/Floating<(.*)>>/, '$1>') }, signature];
  }
  if (!last || !/\bC\b/.test(result)) return [signature];
  const field = last.fields?.find(({ name }) => name === 'dtype');
  if (!field) return [{ generics: [`C extends ${takes(last)}`], parameters: withLast('C'), result }];
  const shown = `${last.positional === 1 ? 'C | ' : ''}(Omit<${last.name ?? ''}Object, 'dtype'> & { dtype?: C })`;
  return [
    { generics: [`C extends ${takes(field.type)} = '${String(field.default)}'`], parameters: withLast(shown), result },
    { generics, parameters, result: result.replace(/\bC\b/, takes(field.type)) },
  ];
}

/**
 * The options may come in the place of the first argument that is left out.
 * @param {Signature} signature
 * @returns {Signature[]}
 */
function withEarlyOptions(signature) {
  const options = signature.parameters.at(-1);
  if (options?.name !== 'options') return [signature];
  const early = signature.parameters.slice(0, -1).flatMap(({ isOptional }, index) => {
    const before = signature.parameters.slice(0, index).map((own) => ({ ...own, isOptional: false }));
    const named = { ...options, isOptional: false, type: `(${options.type}) & object` };
    return isOptional ? [{ ...signature, parameters: [...before, named] }] : [];
  });
  return [signature, ...early];
}

/** @param {OperatorInfo} operator */
export const signaturesOf = (operator) => byOptions(operator, fullSignature(operator)).flatMap(withEarlyOptions);

/** @param {Signature} signature */
export function spelt({ generics, parameters, result }) {
  const listed = parameters.map(({ name, isOptional, type }) => `${name}${isOptional ? '?' : ''}: ${type}`);
  return `${generics.length > 0 ? `<${generics.join(', ')}>` : ''}(${listed.join(', ')}): ${result}`;
}
