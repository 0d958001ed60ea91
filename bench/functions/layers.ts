// Reductions and layers.
import { bytes, type Case, define, type GraphBuilder, IMAGE, MATRIX, noise } from './case.ts';

const [matrix, image, perChannel] = [noise(...MATRIX), noise(...IMAGE), noise(16)];

const REDUCTIONS = [
  ['sum', 'ReduceSum'],
  ['mean', 'ReduceMean'],
  ['amax', 'ReduceMax'],
  ['amin', 'ReduceMin'],
] as const;

/** Along the rows and across them, which take different loops. */
const along = (dim: number): Case[] => {
  const reduce = (g: GraphBuilder, op: string, x: string) => g.op(op, [x, g.integers([dim])]);
  return [
    ...REDUCTIONS.map(([name, op]) =>
      define(
        `${name}-dim${dim}`,
        [matrix],
        ([x], k) => (k[name] as typeof k.amax)(x, dim),
        (g, [x]) => reduce(g, op, x),
      ),
    ),
    define(
      `std-dim${dim}`,
      [matrix],
      ([x]) => x.std(dim),
      (g, [x]) => {
        const squares = reduce(g, 'ReduceSumSquare', g.op('Sub', [x, reduce(g, 'ReduceMean', x)]));
        return g.op('Sqrt', [g.op('Div', [squares, g.float(999)])]);
      },
    ),
    define(
      `argmin-dim${dim}`,
      [matrix],
      ([x]) => x.argmin(dim),
      (g, [x]) => g.op('ArgMin', [x], { axis: dim }),
    ),
    define(
      `topk-dim${dim}`,
      [matrix],
      ([x]) => {
        const { values, indices } = x.topk(5, dim);
        return [values, indices];
      },
      (g, [x]) => g.apply('TopK', [x, g.integers([5])], { axis: dim }, 2),
    ),
    define(
      `softmax-dim${dim}`,
      [matrix],
      ([x]) => x.softmax(dim),
      (g, [x]) => g.op('Softmax', [x], { axis: dim }),
    ),
    define(
      `logSoftmax-dim${dim}`,
      [matrix],
      ([x]) => x.logSoftmax(dim),
      (g, [x]) => g.op('LogSoftmax', [x], { axis: dim }),
    ),
    define(
      `normalize-dim${dim}`,
      [matrix],
      ([x]) => x.normalize({ dim }),
      (g, [x]) => g.op('LpNormalization', [x], { axis: dim }),
    ),
  ];
};

const resize = (g: GraphBuilder, x: string, mode: string) =>
  g.op('Resize', [x, '', '', g.integers([1, 4, 500, 500])], {
    mode,
    coordinate_transformation_mode: mode === 'nearest' ? 'asymmetric' : 'half_pixel',
    nearest_mode: 'floor',
  });
const halve = (g: GraphBuilder, x: string) => g.op('AveragePool', [x], { kernel_shape: [2, 2], strides: [2, 2] });

export const layers: Case[] = [
  define(
    'sum-all',
    [matrix],
    ([x]) => x.sum(),
    (g, [x]) => g.op('ReduceSum', [x]),
  ),
  ...along(0),
  ...along(1),
  define(
    'linear',
    [noise(64, 1000), matrix, noise(1000)],
    ([x, weight, bias]) => x.linear(weight, { bias }),
    (g, inputs) => g.op('Gemm', inputs, { transB: 1 }),
  ),
  define(
    'matmul-batched',
    [noise(100, 100, 100), noise(100, 100, 100)],
    ([x, y]) => x.matmul(y),
    (g, [x, y]) => g.op('MatMul', [x, y]),
  ),
  define(
    'matmul-vector',
    [noise(1, 1000), matrix],
    ([x, y]) => x.matmul(y),
    (g, [x, y]) => g.op('MatMul', [x, y]),
  ),
  define(
    'avgPool2d',
    [image],
    ([x]) => x.avgPool2d({ kernelSize: 2 }),
    (g, [x]) => halve(g, x),
  ),
  define(
    'avgPool2d-3x3',
    [image],
    ([x]) => x.avgPool2d({ kernelSize: 3, stride: 1, padding: 1 }),
    (g, [x]) => g.op('AveragePool', [x], { kernel_shape: [3, 3], pads: [1, 1, 1, 1], count_include_pad: 1 }),
  ),
  define(
    'instanceNorm',
    [image, perChannel, perChannel],
    ([x, weight, bias]) => x.instanceNorm({ weight, bias }),
    (g, inputs) => g.op('InstanceNormalization', inputs),
  ),
  define(
    'groupNorm',
    [image, perChannel, perChannel],
    ([x, weight, bias]) => x.groupNorm({ numGroups: 4, weight, bias }),
    (g, inputs) => g.op('GroupNormalization', inputs, { num_groups: 4 }),
  ),
  define(
    'layerNorm',
    [matrix, noise(1000), noise(1000)],
    ([x, weight, bias]) => x.layerNorm({ normalizedShape: [1000], weight, bias }),
    (g, inputs) => g.op('LayerNormalization', inputs),
  ),
  define(
    'conv2d-same',
    [image, noise(16, 16, 3, 3)],
    ([x, weight]) => x.conv2d(weight, { padding: 'same' }),
    (g, [x, weight]) => g.op('Conv', [x, weight], { auto_pad: 'SAME_UPPER' }),
  ),
  define(
    'interpolate-area',
    [image],
    ([x]) => x.interpolate({ size: [125, 125], mode: 'area' }),
    (g, [x]) => halve(g, x),
  ),
  ...(
    [
      ['nearest', 'nearest'],
      ['bilinear', 'linear'],
    ] as const
  ).map(([mode, onnxMode]) =>
    define(
      `interpolate-uint8-${mode}`,
      [bytes('uint8', 1, 4, 250, 250)],
      ([x]) => x.interpolate({ size: [500, 500], mode }),
      (g, [x]) => resize(g, x, onnxMode),
    ),
  ),
];
