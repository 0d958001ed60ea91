// An image's stored values. A canvas premultiplies alpha and has 8 bits, so libraries decode PNG and WebP.
import { tensor } from 'kernlet';
import { imageHeaderOf, type ImageHeader } from './image-header';
import { runsOf, type Raster } from './raster';

type Samples = Uint8ClampedArray | Uint16Array;

interface Decoded {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and alpha of each pixel of these rows. */
  readonly rgba: (top: number, rows: number) => Samples;
}

const MAX_MEGAPIXELS = 64;
const BAND_ROWS = 256;
const TOP_LEVEL = { 8: 255, 16: 65535 };

const whole = ({ data, width, height }: { data: Samples; width: number; height: number }): Decoded => ({
  width,
  height,
  rgba: (top, rows) => data.subarray(4 * width * top, 4 * width * (top + rows)),
});

async function decodePng(file: ArrayBuffer, depth: ImageHeader['depth']): Promise<Decoded> {
  const { decode } = await import('@jsquash/png/decode.js');
  if (depth === 8) return whole(await decode(file));
  const image = await decode(file, { bitDepth: 16 });
  const decoded = whole({ data: image.data.slice(), width: image.width, height: image.height });
  image.free();
  return decoded;
}

async function decodeInBrowser(file: ArrayBuffer): Promise<Decoded> {
  // This also turns the picture as its EXIF data says.
  const bitmap = await createImageBitmap(new Blob([file]), { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const rgba = (top: number, rows: number): Samples => {
    const context = new OffscreenCanvas(width, rows).getContext('2d', { willReadFrequently: true });
    if (!context) throw new Error('The browser has no canvas to decode the image with.');
    context.drawImage(bitmap, 0, -top);
    return context.getImageData(0, 0, width, rows).data;
  };
  return { width, height, rgba };
}

async function decode(file: ArrayBuffer, { format, depth }: ImageHeader): Promise<Decoded> {
  if (format === 'PNG') return decodePng(file, depth);
  if (format === 'WebP') return whole(await (await import('@jsquash/webp/decode.js')).default(file));
  return decodeInBrowser(file);
}

/** The lowest and the highest level of one of the four samples. */
function levelsOf({ height, rgba }: Decoded, sample: number): [number, number] {
  let [low, high] = [Infinity, 0];
  for (const [top, rows] of runsOf(height, BAND_ROWS)) {
    const data = rgba(top, rows);
    for (let at = sample; at < data.length; at += 4) {
      low = Math.min(low, data[at] ?? 0);
      high = Math.max(high, data[at] ?? 0);
    }
  }
  return [low, high];
}

/** As torchvision's ToTensor has them: the file's own channels, 8 bits from 0 to 1, and 16 bits unscaled. */
export async function readImage(file: ArrayBuffer): Promise<Raster> {
  const header = imageHeaderOf(file);
  const { format, depth } = header;
  if ((header.pixels ?? 0) > MAX_MEGAPIXELS * 1e6) throw new Error(`A PNG may have ${MAX_MEGAPIXELS} megapixels.`);
  const image = await decode(file, header).catch(() => {
    if (format) throw new Error(`This ${format} is damaged or cut short, or too large for the browser to decode.`);
    throw new Error('This is not an image that the browser can read. Use PNG, JPEG or WebP, or a .npy array.');
  });
  const { width, height } = image;
  const alpha = format !== 'JPEG' && (header.channels % 2 === 0 || levelsOf(image, 3)[0] < TOP_LEVEL[depth]);
  const samples = [...(header.channels < 3 ? [0] : [0, 1, 2]), ...(alpha ? [3] : [])];
  const white = depth === 8 ? 1 : TOP_LEVEL[depth];
  const divisor = TOP_LEVEL[depth] / white;
  // A depth map or a scan uses few of its 65,536 levels, and would look black among them all.
  const brightest = depth === 16 && samples.length === 1 ? levelsOf(image, 0)[1] || white : white;
  const notices = [
    depth === 16 && 'Its 16-bit values are kept as they are, not divided by 65,535.',
    format === 'JPEG' && header.channels === 4 && 'Its inks are converted to red, green and blue.',
    alpha && format !== 'PNG' && format !== 'WebP' && 'The browser rounds its transparent colours. A PNG keeps them.',
  ];
  return {
    shape: [1, samples.length, height, width],
    extent: [0, brightest],
    colour: samples.length > 1,
    levels: { white, depth },
    notices: notices.filter((notice) => notice !== false),
    band(top, rows) {
      const [rgba, area] = [image.rgba(top, rows), rows * width];
      const data = new Float32Array(samples.length * area);
      for (const [plane, sample] of samples.entries()) {
        for (let at = 0; at < area; at++) data[plane * area + at] = (rgba[4 * at + sample] ?? 0) / divisor;
      }
      return tensor(data, [1, samples.length, rows, width]);
    },
  };
}
