import { dequantize, quantize, quantizedConcat, scope } from 'kernlet';
import { paint, type Picture } from '../../data/picture';
import { photoJob, scoped } from '../../worker/photo-job';
import { perPhoto } from '../../worker/photos';
import { codesOf, rangesOf, type RangeSettings } from './settings';

const levelsOf = perPhoto((photo) => quantize(photo.tensor, ...photo.extent).output);
const wideCodesOf = perPhoto((photo) => codesOf(levelsOf(photo), 'int32'));

/** Joins the photo to itself along the batch: the same codes, said to span each of the two ranges. */
export const concatPhoto = photoJob((photo, settings: RangeSettings, time) => {
  const { mins, maxes } = rangesOf(settings);
  const plain = settings.dtype === 'uint8' ? levelsOf(photo) : wideCodesOf(photo);
  const { real, milliseconds, outputMin, outputMax } = scope(() => {
    const codes = scoped(plain);
    const { value, milliseconds } = time(() => quantizedConcat(0, [codes, codes], mins, maxes));
    const { output, ...range } = value;
    return { real: dequantize(output, range.outputMin, range.outputMax), milliseconds, ...range };
  });
  const half = real.data.length / 2;
  const part = (input: 0 | 1): Picture =>
    paint({ shape: photo.tensor.shape, data: real.data.subarray(input * half, (input + 1) * half) }, 'grey', [
      mins[input],
      maxes[input],
    ]);
  return {
    picture: part(0),
    extras: { 'second half of the output': part(1) },
    milliseconds,
    facts: { outputMin, outputMax },
  };
});
