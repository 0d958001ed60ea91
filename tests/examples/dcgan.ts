import { batchNorm, convTranspose2d, relu, scope, tanh, type Tensor } from 'kernlet';
import type { Weights } from './weights.ts';

/** Noise of [N, Z, 1, 1] becomes pictures of [N, 3, 32, 32], from −1 to 1. */
export function generate(weights: Weights, noise: Tensor) {
  const doubling = { stride: 2, padding: 1 };
  return scope(() => {
    let x = noise;
    for (const layer of [0, 3, 6]) {
      const norm = (name: string) => weights(layer + 1, name);
      x = convTranspose2d(x, weights(layer, 'weight'), layer > 0 ? doubling : {});
      x = relu(batchNorm(x, norm('running_mean'), norm('running_var'), { weight: norm('weight'), bias: norm('bias') }));
    }
    return tanh(convTranspose2d(x, weights(9, 'weight'), doubling));
  });
}
