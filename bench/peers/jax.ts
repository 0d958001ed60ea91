// jax-js, on the sampling workloads where its compiled gathers beat onnxruntime-web's operator.
// A jax-js call consumes its arrays, hence `.ref` on each one that is used again.
import { type Array as Tensor, defaultDevice, init, jit, numpy as np } from '@jax-js/jax';

import { harness } from '../pages/harness.ts';
import { makeInputs, type Sampling, sides } from '../workloads.ts';
import { versions } from './common.ts';

interface Tap {
  cell: Tensor;
  weight: Tensor;
}

const A = -0.75;
const near = (t: Tensor) =>
  t.ref
    .mul(A + 2)
    .sub(A + 3)
    .mul(t.ref)
    .mul(t.ref)
    .add(1);
const far = (t: Tensor) =>
  t.ref
    .mul(A)
    .sub(5 * A)
    .mul(t.ref)
    .add(8 * A)
    .mul(t.ref)
    .sub(4 * A);

/** Along one axis: bilinear with border padding, or bicubic with reflection of at most one period. */
function taps(coordinate: Tensor, size: number, { mode, alignCorners }: Sampling['options']): Tap[] {
  const pixel = coordinate
    .add(1)
    .mul(alignCorners ? (size - 1) / 2 : size / 2)
    .sub(alignCorners ? 0 : 0.5);
  const position = mode === 'bicubic' ? pixel : np.clip(pixel, 0, size - 1);
  const base = np.floor(position.ref);
  const t = position.sub(base.ref);
  const rest = np.subtract(1, t.ref);
  if (mode !== 'bicubic') {
    return [rest, t].map((weight, step) => ({ weight, cell: np.minimum(base.ref.add(step), size - 1) }));
  }
  return [far(t.ref.add(1)), near(t), near(rest), far(rest.ref.add(1))].map((weight, step) => {
    const mirrored = np.abs(base.ref.add(step - 0.5)).sub(0.5);
    return { weight, cell: np.minimum(mirrored.ref, np.subtract(2 * size - 1, mirrored)) };
  });
}

function sample({ input: shape, options }: Sampling, input: Tensor, grid: Tensor): Tensor {
  const [, channels, height, width] = sides(shape);
  const planes = input.reshape([channels, height * width]);
  const points = grid.reshape([-1, 2]);
  const columns = taps(points.ref.slice([], 0), width, options);
  const terms = taps(points.slice([], 1), height, options).flatMap((row) =>
    columns.map((column) => {
      const offsets = row.cell.ref.mul(width).add(column.cell.ref).astype(np.int32);
      return np.take(planes.ref, offsets, 1).mul(row.weight.ref.mul(column.weight.ref));
    }),
  );
  return terms.reduce((sum, term) => sum.add(term));
}

export default harness<Sampling>({
  async start() {
    await init('wasm');
    defaultDevice('wasm');
    return `jax-js ${versions['@jax-js/jax']}`;
  },
  prepare(workload) {
    const inputs = makeInputs(workload);
    const [input, grid] = inputs.map(({ data, shape }) => np.array(data as Float32Array<ArrayBuffer>, { shape })) as [
      Tensor,
      Tensor,
    ];
    const compiled = jit((image: Tensor, points: Tensor) => sample(workload, image, points));
    return {
      run: async () => (await compiled(input.ref, grid.ref).blockUntilReady()).dispose(),
      read: async () => [await compiled(input.ref, grid.ref).data()],
      dispose() {
        for (const owned of [input, grid, compiled]) owned.dispose();
      },
    };
  },
});
