import { affineGrid, eye, tensor, type Tensor } from 'kernlet';

/** Each pixel reads `frame` at its own place plus `flow`, which is [1, 2, H, W] in pixels, x first. */
export function warpByFlow(frame: Tensor, flow: Tensor) {
  const identity = affineGrid(eye(2, 3).unsqueeze(0), frame.shape);
  const offsets = flow.permute([0, 2, 3, 1]).mul(tensor([2 / frame.size(3), 2 / frame.size(2)]));
  return frame.gridSample(identity.add(offsets), { paddingMode: 'border' });
}
