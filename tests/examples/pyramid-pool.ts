import { adaptiveMaxPool2d, cat, reshape, type Tensor } from 'kernlet';

/** [N, C, H, W] becomes [N, 21 × C], whatever H and W are. */
export function pyramidPool(features: Tensor) {
  const batch = features.shape[0] ?? 1;
  const levels = [1, 2, 4].map((bins) => reshape(adaptiveMaxPool2d(features, bins), [batch, -1]));
  return cat(levels, 1);
}
