import { BatchNorm2d, ConvTranspose2d, ReLU, Sequential, Tanh } from 'kernlet';

/** Noise of [N, latent, 1, 1] becomes pictures of [N, 3, 32, 32], from −1 to 1. */
export function dcganGenerator(latent = 100, width = 64) {
  const doubling = { stride: 2, padding: 1, bias: false };
  const normalised = (conv: ConvTranspose2d) => [conv, new BatchNorm2d(conv.options.outChannels()), new ReLU()];
  return new Sequential(
    ...normalised(new ConvTranspose2d(latent, 4 * width, 4, { bias: false })),
    ...normalised(new ConvTranspose2d(4 * width, 2 * width, 4, doubling)),
    ...normalised(new ConvTranspose2d(2 * width, width, 4, doubling)),
    new ConvTranspose2d(width, 3, 4, doubling),
    new Tanh(),
  );
}
