import { linear, type Tensor } from 'kernlet';
import { solve } from '../../../../examples/newton.ts';

/** For each feature, whether it is a constant plus multiples of the earlier ones, and so has no coefficient of its own. */
export function redundant(features: Tensor<'float64'>) {
  const centred = features.sub(features.mean(1, { keepdim: true }));
  return solve(linear(centred, centred), Array<number>(features.size(0)).fill(0)).map((x) => x === undefined);
}
