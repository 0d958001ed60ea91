import { add, conv2d, convTranspose2d, interpolate, prelu, scope, sub, tensor, type Tensor } from 'kernlet';
import type { Weights } from './weights.ts';

/** Enlarges brightness, [N, 1, H, W] from 0 to 1, three times. */
export function fsrcnn(weights: Weights, brightness: Tensor) {
  return scope(() => {
    let x = brightness;
    for (const [index, padding] of [2, 0, 1, 1, 1, 1, 0].entries()) {
      const layer = 2 * index;
      const sums = conv2d(x, weights(layer, 'weight'), { bias: weights(layer, 'bias'), padding });
      if (x !== brightness) x.dispose(); // Sooner than the scope would, so that the next layer reuses the memory.
      x = prelu(sums, weights(layer + 1, 'weight'));
      sums.dispose();
    }
    return convTranspose2d(x, weights(14, 'weight'), { bias: weights(14, 'bias'), stride: 3, padding: 3 });
  });
}

export const bicubic = (image: Tensor) => interpolate(image, { scaleFactor: 3, mode: 'bicubic' });
export const brightnessOf = (rgb: Tensor) => conv2d(rgb, tensor([0.299, 0.587, 0.114], [1, 3, 1, 1]));

/** The network's brightness, with bicubic colour. */
export function enlarge(weights: Weights, rgb: Tensor) {
  return scope(() => {
    const brightness = brightnessOf(rgb);
    return add(bicubic(rgb), sub(fsrcnn(weights, brightness), bicubic(brightness)));
  });
}
