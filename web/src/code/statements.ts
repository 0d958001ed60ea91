// Single statements of a snippet, in each language.
import type { Values } from '../data/cells';
import { optionsOf, type Value } from '../state/fields';
import { flatStatement, floatSpeller, nestedStatement, numberLiteral, type Language } from './literals';
import type { Call, Divergence } from './program';

const LINE = 100;
const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const SYNTAX: Record<Language, { list: string; none: string }> = {
  javascript: { list: '[]', none: 'null' },
  cpp: { list: '{}', none: 'std::nullopt' },
  python: { list: '()', none: 'None' },
};

function valueLiteral(value: Value, language: Language): string {
  const { list, none } = SYNTAX[language];
  if (value === null) return none;
  if (typeof value === 'number') return numberLiteral(value, language);
  if (typeof value === 'string') return language === 'python' ? `"${value}"` : `'${value}'`;
  if (typeof value === 'boolean') return language === 'python' ? (value ? 'True' : 'False') : String(value);
  if ('shape' in value) throw new TypeError('A tensor is passed by name.');
  const [first] = value;
  if (value.length === 2 && typeof first === 'number' && first === value[1]) return String(first);
  return list.charAt(0) + value.map((side) => valueLiteral(side, language)).join(', ') + list.charAt(1);
}

/** The name and value of each option that is set, as `language` writes them. */
function optionTexts({ optionsClass, options }: Call, language: Language): [string, string][] {
  return optionsOf(optionsClass).flatMap(({ name, cppName, type, choices }): [string, string][] => {
    const value = options[name] ?? null;
    const key = language === 'javascript' ? name : cppName;
    if (value === null) return [];
    if (type === 'tensor') return [[key, name]];
    const choice = language === 'cpp' ? choices?.find((candidate) => candidate.name === value) : undefined;
    return [[key, choice ? `kernlet::${choice.cppName}` : valueLiteral(value, language)]];
  });
}

/** The first of `layouts` that fits a line, or else the last. */
const fitting = (...layouts: string[]): string => layouts.find(({ length }) => length <= LINE) ?? layouts.at(-1) ?? '';
const binding = ({ results }: Call, open: string, close: string): string =>
  results.length > 1 ? open + results.join(', ') + close : results.join();

export function javascriptCall(call: Call): string {
  const head = `const ${binding(call, '{ ', ' }')} = ${call.name}(${call.tensors.join(', ')}, {`;
  const options = optionTexts(call, 'javascript').map(([key, text]) => (key === text ? key : `${key}: ${text}`));
  return fitting(`${head} ${options.join(', ')} });`, `${head}\n  ${options.join(',\n  ')},\n});`);
}

export const javascriptTensor = (name: string, values: Values): string =>
  nestedStatement(`const ${name} = tensor(`, values, floatSpeller('javascript'), ');');

export const javascriptPrint = (result: string): string => `console.log(${result}.data.join(' '));`;

export function cppCall(call: Call): string {
  const head = `  const auto ${snakeCase(binding(call, '[', ']'))} = F::${snakeCase(call.name)}(`;
  const start = `${snakeCase(call.tensors.join(', '))}, F::${call.optionsClass.replace(/(Func)?Options$/, 'FuncOptions')}()`;
  const setters = optionTexts(call, 'cpp').map(([key, text]) => `.${key}(${text})`);
  return fitting(`${head}${start}${setters.join('')});`, `${head}${[start, ...setters].join('\n      ')});`);
}

export const cppTensor = (name: string, values: Values): string =>
  flatStatement(
    `  const auto ${snakeCase(name)} = kernlet::tensor({`,
    values,
    floatSpeller('cpp'),
    `}, {${values.shape.join(', ')}});`,
  );

export const cppPrint = (result: string): string =>
  `  for (const float value : ${snakeCase(result)}.data<float>()) std::printf("%g ", value);`;

export const CPP_PREAMBLE = ['namespace F = kernlet::nn::functional;', ''];

export function pythonCall(call: Call): string {
  const name = call.name.replace(/WithIndices$/, '');
  const keywords = optionTexts(call, 'python').map(([key, text]) => `${key}=${text}`);
  const parts = [...call.tensors, ...keywords, ...(name === call.name ? [] : ['return_indices=True'])];
  const head = `${binding(call, '', '')} = F.${snakeCase(name)}(`;
  return fitting(`${head}${parts.join(', ')})`, `${head}\n    ${parts.join(', ')}\n)`);
}

export const pythonTensor = (name: string, values: Values, more = ''): string =>
  nestedStatement(`${name} = torch.tensor(`, values, floatSpeller('python'), `, dtype=torch.float32${more})`);

const RELATIVE_ERROR = 1e-5;

/** float32 rounds in proportion to the numbers that go into a result, however small the result comes out. */
function absoluteError(tensors: readonly Values[]): string {
  const sizes = tensors.flatMap(({ data }) => Array.from(data, Math.abs)).filter(Number.isFinite);
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1);
  return Number((RELATIVE_ERROR * largest).toPrecision(1))
    .toExponential()
    .replace('e+', 'e');
}

/** Asserts that `result` is `shown`, which was computed from `operands`. */
export const pythonCheck = (
  result: string,
  shown: Values,
  operands: readonly Values[],
  divergence?: Divergence,
): string[] => [
  '',
  pythonTensor('shown', shown),
  ...(divergence ? [`# ${divergence.note}`, `shown[${divergence.where}] = math.nan`] : []),
  `torch.testing.assert_close(${result}, shown, rtol=${RELATIVE_ERROR.toExponential()}, atol=${absoluteError([shown, ...operands])}, equal_nan=True)`,
];

export function pythonProgram(lines: readonly string[]): string {
  const body = lines.join('\n');
  return `${body.includes('math.') ? 'import math\n' : ''}import torch\nimport torch.nn.functional as F\n\n${body}`;
}
