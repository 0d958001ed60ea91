// Arithmetic, masks and activations.
import { bytes, type Case, define, type Input, MATRIX, noise, positive } from './case.ts';

const [any, aboveZero, mask] = [noise(...MATRIX), positive(...MATRIX), bytes('bool', ...MATRIX)];

/** For a function that is one ONNX node. */
const node = (name: string, op: string, inputs: Input[], call: Case['call']) =>
  define(name, inputs, call, (g, names) => g.op(op, names.slice(0, inputs.length)));

const unary = (input: Input, ...pairs: (readonly [Unary, string])[]) =>
  pairs.map(([name, op]) => node(name, op, [input], ([x]) => x[name]()));
const binary = (input: Input, ...pairs: (readonly [Binary, string])[]) =>
  pairs.map(([name, op]) => node(name, op, [input, input], ([x, y]) => x[name](y)));

type Unary =
  | 'neg'
  | 'abs'
  | 'sqrt'
  | 'log'
  | 'sin'
  | 'cos'
  | 'floor'
  | 'ceil'
  | 'round'
  | 'erf'
  | 'logicalNot'
  | 'gelu'
  | 'mish'
  | 'hardswish'
  | 'elu'
  | 'selu'
  | 'softplus';
type Binary = 'minimum' | 'maximum' | 'eq' | 'lt' | 'le' | 'gt' | 'ge' | 'logicalAnd' | 'logicalOr';

export const elementwise: Case[] = [
  ...unary(any, ['neg', 'Neg'], ['abs', 'Abs'], ['sin', 'Sin'], ['cos', 'Cos'], ['erf', 'Erf']),
  ...unary(any, ['floor', 'Floor'], ['ceil', 'Ceil'], ['round', 'Round']),
  ...unary(aboveZero, ['sqrt', 'Sqrt'], ['log', 'Log']),
  define(
    'rsqrt',
    [aboveZero],
    ([x]) => x.rsqrt(),
    (g, [x]) => g.op('Reciprocal', [g.op('Sqrt', [x])]),
  ),
  node('pow', 'Pow', [aboveZero, any], ([x, y]) => x.pow(y)),
  define(
    'pow-square',
    [any],
    ([x]) => x.pow(2),
    (g, [x]) => g.op('Pow', [x, g.float(2)]),
  ),
  define(
    'remainder',
    [aboveZero, aboveZero],
    ([x, y]) => x.remainder(y),
    (g, [x, y]) => g.op('Mod', [x, y], { fmod: 1 }),
  ),
  ...binary(any, ['minimum', 'Min'], ['maximum', 'Max']),
  define(
    'add-alpha',
    [any, any],
    ([x, y]) => x.add(y, { alpha: 2 }),
    (g, [x, y]) => g.op('Add', [x, g.op('Mul', [y, g.float(2)])]),
  ),
  define(
    'div-floor',
    [any, aboveZero],
    ([x, y]) => x.div(y, { roundingMode: 'floor' }),
    (g, [x, y]) => g.op('Floor', [g.op('Div', [x, y])]),
  ),

  ...binary(any, ['eq', 'Equal'], ['lt', 'Less'], ['le', 'LessOrEqual'], ['gt', 'Greater'], ['ge', 'GreaterOrEqual']),
  define(
    'ne',
    [any, any],
    ([x, y]) => x.ne(y),
    (g, [x, y]) => g.op('Not', [g.op('Equal', [x, y])]),
  ),
  ...binary(mask, ['logicalAnd', 'And'], ['logicalOr', 'Or']),
  ...unary(mask, ['logicalNot', 'Not']),
  node('where', 'Where', [mask, any, any], ([condition, x, y], k) => k.where(condition, x, y)),

  ...unary(any, ['gelu', 'Gelu'], ['mish', 'Mish'], ['hardswish', 'HardSwish']),
  ...unary(any, ['elu', 'Elu'], ['selu', 'Selu'], ['softplus', 'Softplus']),
  define(
    'gelu-tanh',
    [any],
    ([x]) => x.gelu({ approximate: 'tanh' }),
    (g, [x]) => g.op('Gelu', [x], { approximate: 'tanh' }),
  ),
  define(
    'relu6',
    [any],
    ([x]) => x.relu6(),
    (g, [x]) => g.op('Clip', [x, g.float(0), g.float(6)]),
  ),
  define(
    'silu',
    [any],
    ([x]) => x.silu(),
    (g, [x]) => g.op('Mul', [x, g.op('Sigmoid', [x])]),
  ),
  define(
    'hardsigmoid',
    [any],
    ([x]) => x.hardsigmoid(),
    (g, [x]) => g.op('HardSigmoid', [x], { alpha: 1 / 6 }),
  ),
];
