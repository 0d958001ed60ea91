import { maxPool2dWithIndices, maxUnpool2d, type Tensor } from 'kernlet';

/** Halves `features`, runs `inner` on the result, and puts each value back where its maximum was. */
export function poolAndUnpool(features: Tensor, inner: (pooled: Tensor) => Tensor): Tensor {
  const { output, indices } = maxPool2dWithIndices(features, { kernelSize: 2 });
  return maxUnpool2d(inner(output), indices, { kernelSize: 2, outputSize: features.shape });
}
