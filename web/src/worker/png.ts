// A canvas would premultiply alpha, keep 8 bits and need the whole picture at once, so PNG is written as a stream.
import CRC32 from 'crc-32';
import { rowsOf, type Values } from '../data/cells';
import type { Extent } from '../data/colours';
import type { Bitmap, Levels, Picture } from '../data/picture';

interface PngFormat {
  readonly width: number;
  readonly height: number;
  /** Grey, grey and alpha, colour, or colour and alpha. */
  readonly channels: number;
  /** The values of black and white, unless they are `levels` already. */
  readonly extent: Extent;
  readonly levels?: Levels | undefined;
}

const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const COLOUR_TYPES = [0, 4, 2, 6];
const DIFFERENCE_FILTER = 1;

const word = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function chunk(name: string, data: Uint8Array<ArrayBuffer>): Blob {
  const sum = CRC32.buf(data, CRC32.bstr(name));
  return new Blob([Uint8Array.from(word(data.length)), name, data, Uint8Array.from(word(sum))]);
}

/** Each row of a band of planes, with every byte less that of the pixel before, which compresses better. */
function scanlines(band: Values, { width, channels, extent, levels }: PngFormat): Uint8Array<ArrayBuffer> {
  const [black, white] = levels ? [0, levels.white] : extent;
  const size = levels?.depth === 16 ? 2 : 1;
  const top = 256 ** size - 1;
  const gain = top / (white - black);
  const [rows, step, data] = [rowsOf(band), channels * size, band.data];
  const lines = new Uint8Array(rows * (1 + width * step));
  for (let row = 0; row < rows; row++) {
    const start = row * (1 + width * step);
    lines[start] = DIFFERENCE_FILTER;
    for (let channel = 0; channel < channels; channel++) {
      const from = (channel * rows + row) * width;
      for (let x = 0, at = start + 1 + channel * size, before = 0; x < width; x++, at += step) {
        const level = Math.min(Math.max(((data[from + x] ?? 0) - black) * gain + 0.5, 0), top) | 0;
        if (size === 2) lines[at] = (level >> 8) - (before >> 8);
        lines[at + size - 1] = level - before;
        before = level;
      }
    }
  }
  return lines;
}

/** `bands` are runs of rows from the top down, each of [channels, rows, width]. One is asked for at a time. */
export async function encodePng(format: PngFormat, bands: Iterator<Values, unknown>): Promise<Blob> {
  const { width, height, channels, levels } = format;
  const header = [...word(width), ...word(height), levels?.depth ?? 8, COLOUR_TYPES[channels - 1] ?? 0, 0, 0, 0];
  const lines = new ReadableStream<BufferSource>({
    pull(stream) {
      const band = bands.next();
      if (band.done) stream.close();
      else stream.enqueue(scanlines(band.value, format));
    },
  });
  const parts = [SIGNATURE, chunk('IHDR', Uint8Array.from(header))];
  const collect = new WritableStream<Uint8Array<ArrayBuffer>>({
    write: (data) => void parts.push(chunk('IDAT', data)),
  });
  await lines.pipeThrough(new CompressionStream('deflate')).pipeTo(collect);
  return new Blob([...parts, chunk('IEND', new Uint8Array())], { type: 'image/png' });
}

export function pngOfBitmap({ width, height, pixels }: Bitmap): Promise<Blob> {
  const area = width * height;
  const data = pixels.map((_, at) => pixels[4 * (at % area) + Math.floor(at / area)] ?? 0);
  return encodePng({ width, height, channels: 4, extent: [0, 255] }, [{ shape: [height, width], data }].values());
}

/** A photo in its own channels and depth. A heat map, or a picture with NaN in it, as it is drawn. */
export function pngOf(picture: Picture): Promise<Blob> {
  const { width, height, data, scale, levels } = picture;
  if (scale.map !== 'grey' || scale.nonFinite?.length) return pngOfBitmap(picture);
  const format = { width, height, channels: data.length / (width * height), extent: scale.extent, levels };
  return encodePng(format, [{ shape: [height, width], data }].values());
}
