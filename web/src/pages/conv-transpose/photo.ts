import { convTranspose2d, scope } from 'kernlet';
import { generate, planesOf, resize, toTensor, valueAt } from '../../data/cells';
import { checkDrawable, comparisonJob, paintLike } from '../../worker/photo-job';
import { loadPhoto, reducedPhoto, type Photo } from '../../worker/photos';
import { geometryOf, resultShape, type UpsampleSettings } from './settings';

/** Gives every channel the weight's first kernel, scaled to keep the photo's brightness. Throws unless it can be drawn. */
export function callFor(shape: readonly number[], settings: UpsampleSettings) {
  const kernel = resize(settings.weight, [1, 1, ...settings.kernelSize], 1);
  const total = kernel.data.reduce((sum, value) => sum + value, 0);
  const gain = total === 0 ? 1 : (settings.stride[0] * settings.stride[1]) / total;
  const groups = planesOf({ shape });
  const weight = toTensor(
    generate([groups, 1, ...settings.kernelSize], (index) => gain * valueAt(kernel, index % kernel.data.length)),
  );
  const options = { ...geometryOf(settings), groups };
  const outputShape = resultShape(shape, weight, options);
  checkDrawable(outputShape);
  return { weight, options, outputShape };
}

function reduce(photo: Photo, side: number, settings: UpsampleSettings): Photo {
  // What the whole photo refuses has no preview.
  callFor(photo.tensor.shape, settings);
  return reducedPhoto(photo, Math.ceil(side / Math.max(...settings.stride)));
}

export const upsamplePhoto = comparisonJob(loadPhoto, reduce, (photo, settings, time) => {
  const { weight, options } = callFor(photo.tensor.shape, settings);
  const { value, milliseconds } = scope(() => time(() => convTranspose2d(photo.tensor, weight, options)));
  return { picture: { ...paintLike(photo, value), period: settings.stride }, milliseconds };
});
