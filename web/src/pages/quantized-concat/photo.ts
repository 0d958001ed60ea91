import { dequantize, quantize, quantizedConcat, reshape, scope } from 'kernlet';
import type { Extent } from '../../data/colours';
import { formatNumber } from '../../data/format';
import type { Picture } from '../../data/picture';
import { paintLike, photoJob, scoped } from '../../worker/photo-job';
import { perPhoto, type Photo } from '../../worker/photos';
import { codesOf, rangesOf, type RangeSettings } from './settings';

/** Bytes are codes already, and this range leaves them as they are. Other numbers are quantized over their own. */
const spanOf = ({ levels, extent }: Photo): Extent => (levels?.depth === 8 ? [0, levels.white] : extent);

const levelsOf = perPhoto((photo) => quantize(photo.tensor, ...spanOf(photo)).output);
const wideCodesOf = perPhoto((photo) => codesOf(levelsOf(photo), 'int32'));

/** Joins the photo to itself along its first dimension: the same codes, said to span each of the two ranges. */
export const concatPhoto = photoJob((photo, settings: RangeSettings, time) => {
  const { mins, maxes } = rangesOf(settings);
  const plain = settings.dtype === 'uint8' ? levelsOf(photo) : wideCodesOf(photo);
  const { output, real, milliseconds, outputMin, outputMax } = scope(() => {
    const codes = scoped(plain);
    const { value, milliseconds } = time(() => quantizedConcat(0, [codes, codes], mins, maxes));
    return { ...value, real: dequantize(value.output, value.outputMin, value.outputMax), milliseconds };
  });
  const half = real.data.length / 2;
  const part = (input: 0 | 1): Picture => {
    const data = real.data.subarray(input * half, (input + 1) * half);
    return paintLike(photo, { shape: photo.tensor.shape, data }, [mins[input], maxes[input]]);
  };
  const joined = photo.shape.with(0, -1);
  const span = spanOf(photo).map((end) => formatNumber(end));
  return {
    picture: part(0),
    extras: { 'second half of the output': part(1) },
    milliseconds,
    facts: { outputMin, outputMax, ...(photo.levels?.depth !== 8 && { 'codes made from': span.join(' to ') }) },
    arrays: {
      codes: () => reshape(output, joined),
      dequantized: () => reshape(real, joined),
      'input codes': () => reshape(plain, photo.shape),
      input: () => reshape(photo.tensor, photo.shape),
    },
  };
});
