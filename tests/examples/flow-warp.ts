import { add, affineGrid, gridSample, mul, permute, tensor, type Tensor } from 'kernlet';

/** Each pixel reads `frame` at its own place plus `flow`, which is [1, 2, H, W] in pixels, x first. */
export function warpByFlow(frame: Tensor, flow: Tensor) {
  const [height, width] = frame.shape.slice(2) as [number, number];
  const identity = affineGrid(tensor([1, 0, 0, 0, 1, 0], [1, 2, 3]), frame.shape);
  const offsets = mul(permute(flow, [0, 2, 3, 1]), tensor([2 / width, 2 / height]));
  return gridSample(frame, add(identity, offsets), { paddingMode: 'border' });
}
