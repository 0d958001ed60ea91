import { cat, type Tensor } from 'kernlet';

/** [N, C, H, W] becomes [N, 21 × C], whatever H and W are. */
export function pyramidPool(features: Tensor) {
  const levels = [1, 2, 4].map((bins) => features.adaptiveMaxPool2d(bins).flatten(1));
  return cat(levels, 1);
}
