import { convTranspose2d, reshape, scope } from 'kernlet';
import { channelsOf, generate, resize, toTensor, valueAt } from '../../data/cells';
import { arraysLike, checkDrawable, comparisonJob, paintLike } from '../../worker/photo-job';
import { batchShape, loadPhoto, reducedPhoto, type Photo } from '../../worker/photos';
import { geometryOf, resultShape, type UpsampleSettings } from './settings';

/** Gives every channel the weight's first kernel, scaled to keep the photo's brightness. Throws unless it can be drawn. */
export function callFor(shape: readonly number[], settings: UpsampleSettings) {
  const kernel = resize(settings.weight, [1, 1, ...settings.kernelSize], 1);
  const total = kernel.data.reduce((sum, value) => sum + value, 0);
  const gain = total === 0 ? 1 : (settings.stride[0] * settings.stride[1]) / total;
  const groups = channelsOf({ shape });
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
  callFor(batchShape(photo), settings);
  return reducedPhoto(photo, Math.ceil(side / Math.max(...settings.stride)));
}

export const upsamplePhoto = comparisonJob(loadPhoto, reduce, (photo, settings, time) => {
  const { weight, options } = callFor(batchShape(photo), settings);
  const { value: output, milliseconds } = scope(() => {
    const input = reshape(photo.tensor, batchShape(photo));
    return time(() => convTranspose2d(input, weight, options));
  });
  const picture = { ...paintLike(photo, output), period: settings.stride };
  return { picture, milliseconds, arrays: arraysLike(photo, { output }) };
});
