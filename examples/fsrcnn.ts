import { Conv2d, ConvTranspose2d, PReLU, readSafetensors, scope, Sequential, tensor, type Tensor } from 'kernlet';

/** A network that enlarges brightness, [N, 1, H, W] from 0 to 1, three times. */
export function loadFsrcnn(file: ArrayBuffer | Uint8Array) {
  const layer = (inputs: number, outputs: number, side: number) => [
    new Conv2d(inputs, outputs, side, { padding: 'same' }),
    new PReLU({ numParameters: outputs }),
  ];
  const network = new Sequential(
    ...layer(1, 56, 5),
    ...layer(56, 12, 1),
    ...Array.from({ length: 4 }).flatMap(() => layer(12, 12, 3)),
    ...layer(12, 56, 1),
    new ConvTranspose2d(56, 1, 9, { stride: 3, padding: 3 }),
  );
  network.loadStateDict(readSafetensors(file).tensors);
  return network;
}

export const bicubic = (image: Tensor) => image.interpolate({ scaleFactor: 3, mode: 'bicubic' });
export const brightnessOf = (rgb: Tensor) => rgb.conv2d(tensor([0.299, 0.587, 0.114], [1, 3, 1, 1]));

/** The network's brightness, with bicubic colour. */
export function enlarge(network: Sequential, rgb: Tensor) {
  return scope(() => {
    const brightness = brightnessOf(rgb);
    return network.forward(brightness).sub(bicubic(brightness)).add(bicubic(rgb));
  });
}
