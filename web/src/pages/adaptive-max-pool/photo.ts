import { adaptiveMaxPool2d, adaptiveMaxPool2dWithIndices, maxUnpool2d, scope } from 'kernlet';
import { checkDrawable, paintLike, photoJob } from '../../worker/photo-job';
import type { PoolSettings } from './settings';

export const poolPhoto = photoJob((photo, { photoSize }: Pick<PoolSettings, 'photoSize'>, time) => {
  const { shape } = photo.tensor;
  const options = { outputSize: photoSize };
  checkDrawable(adaptiveMaxPool2d({ data: new Float32Array(), shape: shape.with(0, 0) }, options).shape.with(0, 1));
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
