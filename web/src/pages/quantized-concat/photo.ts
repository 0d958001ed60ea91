import { dequantize, quantize, quantizedConcat, scope, type Tensor } from 'kernlet';
import { paint, type Picture } from '../../data/picture';
import { timeOnce } from '../../data/timing';
import { photoJob } from '../../worker/photo-job';
import { codesOf, rangesOf, type RangeSettings } from './settings';

/** Joins the photo to itself along the batch: the same codes, said to span each of the two ranges. */
export const concatPhoto = photoJob((photo, settings: RangeSettings) => {
  const { mins, maxes } = rangesOf(settings);
  const { real, milliseconds, outputMin, outputMax } = scope(() => {
    const levels = quantize(photo.tensor, ...photo.extent).output;
    const codes: Tensor = settings.dtype === 'uint8' ? levels : codesOf(levels, 'int32');
    const { value, milliseconds } = timeOnce(() => quantizedConcat(0, [codes, codes], mins, maxes));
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
