import { cat, div, narrow, sub, type Tensor } from 'kernlet';
import { planesOf } from '../data/cells';
import type { Extent } from '../data/colours';
import { paint, type Picture } from '../data/picture';
import { shownPlanes, type Photo } from './photos';

type Image = Tensor<'float32'>;

export const toUnit = (image: Image, [black, white]: Extent): Image => div(sub(image, black), white - black);

/** The grey or the three colours of an image of one to four channels, and its alpha if it has any. */
export function splitAlpha(image: Image): [colour: Image, ...alpha: Image[]] {
  const channels = planesOf(image);
  return channels % 2 === 1 ? [image] : [narrow(image, 1, 0, channels - 1), narrow(image, 1, channels - 1, 1)];
}

/** The planes that are shown, as red, green, blue and any alpha from 0 to 1. Grey is repeated. */
export function rgbOf(photo: Photo): Image {
  const [colour, ...alpha] = splitAlpha(shownPlanes(photo));
  return toUnit(cat([...(planesOf(colour) === 1 ? [colour, colour, colour] : [colour]), ...alpha], 1), photo.extent);
}

/** Of a copy, because the page is handed a picture's memory. */
export const paintRgb = ({ data, shape }: Image): Picture => paint({ data: data.slice(), shape }, 'grey', [0, 1]);
