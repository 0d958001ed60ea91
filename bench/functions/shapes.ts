// Making tensors, shapes and rearranging.
import { bytes, type Case, define, type GraphBuilder, IMAGE, indices, MATRIX, noise, scalar, sizes } from './case.ts';

const [matrix, half, image] = [noise(...MATRIX), noise(500, 1000), noise(...IMAGE)];

const range = (g: GraphBuilder, end: string) => g.op('Range', [g.float(0), end, g.float(1)]);
const unsqueeze = (g: GraphBuilder, x: string, dim: number) => g.op('Unsqueeze', [x, g.integers([dim])]);
const slice = (g: GraphBuilder, x: string, dim: number, start: number, end: number, step: number) =>
  g.op('Slice', [x, ...[start, end, dim, step].map((value) => g.integers([value]))]);

const FLOAT = 1;

const making = [
  define(
    'ones',
    [sizes(...MATRIX)],
    (_, k) => k.ones(MATRIX),
    (g, [shape]) => g.op('Expand', [g.float(1), shape]),
  ),
  define(
    'eye',
    [scalar(1000)],
    (_, k) => k.eye(1000),
    (g, [n]) => {
      const steps = range(g, n);
      return g.op('Cast', [g.op('Equal', [unsqueeze(g, steps, 1), steps])], { to: FLOAT });
    },
  ),
  define(
    'arange',
    [scalar(1e6)],
    (_, k) => k.arange(1e6),
    (g, [end]) => range(g, end),
  ),
  define(
    'linspace',
    [scalar(1e6)],
    (_, k) => k.linspace(0, 1, 1e6),
    (g, [steps]) => g.op('Mul', [range(g, steps), g.float(1 / (1e6 - 1))]),
  ),
  define(
    'meshgrid',
    [noise(1000), noise(1000)],
    ([y, x], k) => k.meshgrid([y, x], { indexing: 'ij' }),
    (g, [y, x]) => [unsqueeze(g, y, 1), x].map((side) => g.op('Expand', [side, g.integers(MATRIX)])),
  ),
];

const reshaping = [
  define(
    'unsqueeze',
    [matrix],
    ([x]) => x.unsqueeze(0),
    (g, [x]) => unsqueeze(g, x, 0),
  ),
  define(
    'squeeze',
    [image],
    ([x]) => x.squeeze(0),
    (g, [x]) => g.op('Squeeze', [x]),
  ),
  define(
    'flatten',
    [image],
    ([x]) => x.flatten(1),
    (g, [x]) => g.op('Flatten', [x]),
  ),
  define(
    'transpose',
    [matrix],
    ([x]) => x.transpose(0, 1),
    (g, [x]) => g.op('Transpose', [x]),
  ),
  ...[0, 2].map((axis) =>
    define(
      `stack-dim${axis}`,
      [half, half],
      ([x, y], k) => k.stack([x, y], axis),
      (g, [x, y]) => g.op('Concat', [unsqueeze(g, x, axis), unsqueeze(g, y, axis)], { axis }),
    ),
  ),
  define(
    'split',
    [matrix],
    ([x]) => x.split([300, 700], 1),
    (g, [x]) => g.apply('Split', [x, g.integers([300, 700])], { axis: 1 }, 2),
  ),
  define(
    'chunk',
    [image],
    ([x]) => x.chunk(4, 1),
    (g, [x]) => g.apply('Split', [x], { axis: 1, num_outputs: 4 }, 4),
  ),
  define(
    'slice',
    [matrix],
    ([x]) => x.slice(1, 100, 900),
    (g, [x]) => slice(g, x, 1, 100, 900, 1),
  ),
  define(
    'slice-step',
    [matrix],
    ([x]) => x.slice(1, 0, null, 2),
    (g, [x]) => slice(g, x, 1, 0, 1000, 2),
  ),
  define(
    'select',
    [noise(500, 1000, 2)],
    ([x]) => x.select(2, 1),
    (g, [x]) => g.op('Gather', [x, g.integers([1], [])], { axis: 2 }),
  ),
  define(
    'flip',
    [matrix],
    ([x]) => x.flip([1]),
    (g, [x]) => slice(g, x, 1, -1, -1001, -1),
  ),
  define(
    'repeat',
    [noise(500, 500)],
    ([x]) => x.repeat([2, 2]),
    (g, [x]) => g.op('Tile', [x, g.integers([2, 2])]),
  ),
  define(
    'expand',
    [noise(1000, 1)],
    ([x]) => x.expand(MATRIX),
    (g, [x]) => g.op('Expand', [x, g.integers(MATRIX)]),
  ),
];

const rearranging = [
  ...(
    [
      ['constant', 'constant'],
      ['reflect', 'reflect'],
      ['replicate', 'edge'],
      ['circular', 'wrap'],
    ] as const
  ).map(([mode, onnxMode]) =>
    define(
      `pad-${mode}`,
      [image],
      ([x]) => x.pad([2, 2, 2, 2], { mode }),
      (g, [x]) => g.op('Pad', [x, g.integers([0, 0, 2, 2, 0, 0, 2, 2])], { mode: onnxMode }),
    ),
  ),
  define(
    'pixelShuffle',
    [image],
    ([x]) => x.pixelShuffle(2),
    (g, [x]) => g.op('DepthToSpace', [x], { blocksize: 2, mode: 'CRD' }),
  ),
  define(
    'pixelUnshuffle',
    [image],
    ([x]) => x.pixelUnshuffle(2),
    (g, [x]) => g.op('Transpose', [g.op('Reshape', [x, g.integers([16, 125, 2, 125, 2])])], { perm: [0, 2, 4, 1, 3] }),
  ),
  // As PyTorch exports it: the rows of every window, then their columns.
  define(
    'unfold',
    [noise(1, 16, 85, 85)],
    ([x]) => x.unfold({ kernelSize: 3 }),
    (g, [x]) => {
      const cells = g.integers(
        Array.from({ length: 3 * 83 }, (_, at) => Math.floor(at / 83) + (at % 83)),
        [3, 83],
      );
      const windows = g.op('Gather', [g.op('Gather', [x, cells], { axis: 2 }), cells], { axis: 4 });
      return g.op('Transpose', [windows], { perm: [0, 1, 2, 4, 3, 5] });
    },
  ),
  ...[0, 1].map((axis) =>
    define(
      `indexSelect-dim${axis}`,
      [matrix, indices(1000, 1000)],
      ([x, index]) => x.indexSelect(axis, index),
      (g, [x, index]) => g.op('Gather', [x, index], { axis }),
    ),
  ),
  define(
    'gather',
    [matrix, indices(1000, ...MATRIX)],
    ([x, index]) => x.gather(1, index),
    (g, [x, index]) => g.op('GatherElements', [x, index], { axis: 1 }),
  ),
  define(
    'nonzero',
    [bytes('bool', ...MATRIX)],
    ([x]) => x.nonzero(),
    (g, [x]) => g.op('Transpose', [g.op('NonZero', [x])]),
  ),
];

export const shapes: Case[] = [...making, ...reshaping, ...rearranging];
