import { cat, div, narrow, sub, type Tensor } from 'kernlet';
import { planesOf } from '../data/cells';
import { paint, type Picture } from '../data/picture';
import type { Photo } from './photos';

/** Any photo as [1, 3, H, W] from 0 to 1: grey is repeated, and alpha dropped. */
export function rgbOf({ tensor, extent: [black, white] }: Photo): Tensor<'float32'> {
  const pixels = tensor as Tensor<'float32'>;
  const colour = planesOf(pixels) === 1 ? cat([pixels, pixels, pixels], 1) : narrow(pixels, 1, 0, 3);
  return div(sub(colour, black), white - black);
}

export const paintRgb = (image: Tensor<'float32'>): Picture => paint(image, 'grey', [0, 1]);
