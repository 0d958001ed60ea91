import { cat, fromImageData, narrow, readNpy, scope, type Tensor, type ValueInfo } from 'kernlet';
import { columnsOf, planesOf, rowsOf, toTensor, type Cells } from '../../../data/cells';
import type { Bitmap } from '../../../data/picture';
import type { Source } from '../../../data/sources';
import { fetchSource, loadRaster, resizeInBands, shownOf } from '../../../worker/photos';
import { splitAlpha, toUnit } from '../../../worker/rgb';
import { asPicture, formatInfo, takesWholeNumbers, type PictureInput, type RunRequest } from '../request';
import type { Preprocessing } from '../settings';

type Image = Tensor<'float32'>;

const LUMA = { shape: [3, 1, 1], data: [0.299, 0.587, 0.114] };

/** As Pillow converts between its modes: grey is repeated or is the luma, and alpha is dropped or made opaque. */
function withChannels(image: Image, channels: number): Tensor {
  const [colour, alpha] = splitAlpha(image);
  if (channels === 1) return planesOf(colour) === 1 ? colour : colour.mul(toTensor(LUMA)).sum(1, { keepdim: true });
  const rgb = colour.expand([1, 3, rowsOf(colour), columnsOf(colour)]);
  return channels === 3 ? rgb : cat([rgb, alpha ?? narrow(rgb, 1, 0, 1).mul(0).add(1)], 1);
}

function perChannel(name: string, values: Cells | null, channels: number): Tensor | undefined {
  const count = values?.data.length ?? 1;
  if (count !== 1 && count !== channels) {
    throw new Error(
      `${name} has ${count} values, but the model takes ${channels === 1 ? 'one channel' : `${channels} channels`}.`,
    );
  }
  return values ? toTensor(values, [count, 1, 1]) : undefined;
}

/** `unit` has the input's size and channels, from 0 to 1. */
function normalized(unit: Tensor, info: ValueInfo, picture: PictureInput, settings: Preprocessing): Tensor {
  const { channels, channelsLast, batched } = picture;
  if (settings.std?.data.includes(0)) throw new Error('std cannot be 0.');
  let image = (settings.order === 'BGR' && channels === 3 ? unit.flip([1]) : unit)
    .mul(settings.range === '0-255' ? 255 : 1)
    .sub(perChannel('mean', settings.mean, channels) ?? 0)
    .div(perChannel('std', settings.std, channels) ?? 1) as Tensor;
  if (channelsLast) image = image.permute([0, 2, 3, 1]);
  if (!batched) image = image.squeeze(0);
  if (takesWholeNumbers(info)) image = image.round();
  if (info.dtype === 'uint8' && (image.amin().item() < 0 || image.amax().item() > 255))
    throw new Error(`“${info.name}” is uint8, but this mean and std take the photo outside 0 to 255.`);
  return image.to(info.dtype);
}

/** From the file at its full size, as the code that the page offers would resize it. */
async function fromPhoto(photo: Source, info: ValueInfo, settings: Preprocessing) {
  const picture = asPicture(info, settings.size);
  if (!picture)
    throw new Error(`The input “${info.name}”, ${formatInfo(info)}, is not a picture. Give it a .npy file, or noise.`);
  const raster = await loadRaster(photo);
  const { first, count } = shownOf(raster, photo);
  const band = (top: number, rows: number): Image => narrow(raster.band(top, rows), 1, first, count);
  const resized = resizeInBands(band, rowsOf(raster), picture.size);
  const unit = toUnit(resized, raster.levels ? [0, raster.levels.white] : raster.extent);
  const tensor = scope(() => normalized(withChannels(unit, picture.channels), info, picture, settings));
  const notice = raster.levels?.depth === 16 ? `${photo.name} has 16 bits, so 65,535 is taken for white.` : '';
  return { tensor, notice };
}

export function fromFrame({ pixels, width, height }: Bitmap, info: ValueInfo, settings: Preprocessing): Tensor {
  const picture = asPicture(info, settings.size);
  if (!picture) throw new Error(`The input “${info.name}” is not a picture.`);
  const { channels, size } = picture;
  const unit = fromImageData({ data: pixels, width, height }, { channels, size, antialias: true });
  return normalized(unit, info, picture, settings);
}

/** The tensor for one input, and what there is to tell of it. */
export async function readInput(info: ValueInfo, { arrays, photo, preprocessing }: RunRequest) {
  const file = Object.hasOwn(arrays, info.name) ? arrays[info.name] : undefined;
  if (!file) {
    const { range, mean, std } = preprocessing;
    const rounding =
      takesWholeNumbers(info) && (range === '0-1' || mean || std)
        ? `“${info.name}” is ${info.dtype}, so the photo’s values were rounded. It likely wants 0-255, with no mean or std.`
        : '';
    const { tensor, notice } = await fromPhoto(photo, info, preprocessing);
    return { tensor, isPhoto: true, notice: `${notice} ${rounding}`.trim() };
  }
  const array = readNpy(await fetchSource(file));
  const notice =
    array.dtype === info.dtype ? '' : `${file.name} is ${array.dtype}, and was converted to ${info.dtype}.`;
  return { tensor: array.to(info.dtype), isPhoto: false, notice };
}
