import { adaptiveMaxPool2d, adaptiveMaxPool2dWithIndices, maxUnpool2d, scope } from 'kernlet';
import { shapeOfCall } from '../../data/shape-of-call';
import { arraysLike, checkDrawable, paintLike, photoJob } from '../../worker/photo-job';
import { batchShape } from '../../worker/photos';
import type { PoolSettings } from './settings';

export const pooledShape = (shape: readonly number[], outputSize: PoolSettings['photoSize']): number[] =>
  shapeOfCall(shape, (input) => adaptiveMaxPool2d(input, { outputSize }));

export const poolPhoto = photoJob((photo, { photoSize }: Pick<PoolSettings, 'photoSize'>, time) => {
  const { shape } = photo.tensor;
  const options = { outputSize: photoSize };
  checkDrawable(pooledShape(batchShape(photo), photoSize));
  const { output, indices, unpooled, milliseconds } = scope(() => {
    const { value, milliseconds } = time(() => adaptiveMaxPool2dWithIndices(photo.tensor, options));
    return {
      ...value,
      unpooled: maxUnpool2d(value.output, value.indices, { outputSize: shape }),
      milliseconds,
    };
  });
  const extras = { unpooled: paintLike(photo, unpooled) };
  const arrays = arraysLike(photo, { output, indices, unpooled });
  return { picture: paintLike(photo, output), extras, compareBy: 'unpooled', milliseconds, arrays };
});
