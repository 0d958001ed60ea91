import { adaptiveMaxPool2d, adaptiveMaxPool2dWithIndices, maxUnpool2d, scope } from 'kernlet';
import { checkDrawable, paintLike, photoJob } from '../../worker/photo-job';
import type { PoolSettings } from './settings';

/** The shape of the result, found at no cost from an empty batch. */
export const pooledShape = (shape: readonly number[], outputSize: PoolSettings['photoSize']): number[] =>
  adaptiveMaxPool2d({ data: new Float32Array(), shape: shape.with(0, 0) }, { outputSize }).shape.with(0, 1);

export const poolPhoto = photoJob((photo, { photoSize }: Pick<PoolSettings, 'photoSize'>, time) => {
  const { shape } = photo.tensor;
  const options = { outputSize: photoSize };
  checkDrawable(pooledShape(shape, photoSize));
  const { output, unpooled, milliseconds } = scope(() => {
    const { value, milliseconds } = time(() => adaptiveMaxPool2dWithIndices(photo.tensor, options));
    return {
      output: value.output,
      unpooled: maxUnpool2d(value.output, value.indices, { outputSize: shape }),
      milliseconds,
    };
  });
  const extras = { unpooled: paintLike(photo, unpooled) };
  return { picture: paintLike(photo, output), extras, compareBy: 'unpooled', milliseconds };
});
