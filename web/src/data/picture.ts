import { columnsOf, planesOf, rowsOf, type Values } from './cells';
import { colourOf, type ColourMap, type Extent, type Scale } from './colours';

/** A tensor and its pixels. Three or four planes are colour; otherwise the first plane goes through a colour map. */
export interface Picture extends Values {
  readonly data: Float32Array;
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  readonly scale: Scale;
}

export function finiteExtent(data: Float32Array): Extent {
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < data.length; index++) {
    const value = data[index] ?? NaN;
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

export function meanOf(data: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < data.length; index++) sum += data[index] ?? NaN;
  return sum / data.length;
}

function paintColour(pixels: Uint8ClampedArray, data: Float32Array, scale: Scale): void {
  const area = pixels.length / 4;
  const hasAlpha = data.length === 4 * area;
  const [low, high] = scale.extent;
  const gain = 255 / (high - low);
  for (let index = 0, at = 0; index < area; index++, at += 4) {
    const red = data[index] ?? 0;
    const green = data[area + index] ?? 0;
    const blue = data[2 * area + index] ?? 0;
    pixels[at] = (red - low) * gain;
    pixels[at + 1] = (green - low) * gain;
    pixels[at + 2] = (blue - low) * gain;
    pixels[at + 3] = hasAlpha ? ((data[3 * area + index] ?? 0) - low) * gain : 255;
    if (!Number.isFinite(red + green + blue)) pixels.set([...colourOf(red + green + blue, scale), 255], at);
  }
}

function paintMapped(pixels: Uint8ClampedArray, data: Float32Array, scale: Scale): void {
  const count = Math.min(data.length, pixels.length / 4);
  for (let index = 0, at = 0; index < count; index++, at += 4) {
    const colour = colourOf(data[index] ?? NaN, scale);
    pixels[at] = colour[0];
    pixels[at + 1] = colour[1];
    pixels[at + 2] = colour[2];
    pixels[at + 3] = 255;
  }
}

export const isColour = (values: Values, map: ColourMap): boolean =>
  map === 'grey' && [3, 4].includes(planesOf(values));

/** Without an `extent` the colours span the finite values. A 1-D tensor is wrapped into rows. */
export function paint(values: Values, map: ColourMap, extent?: Extent): Picture {
  const { shape } = values;
  const data = values.data instanceof Float32Array ? values.data : Float32Array.from(values.data);
  const wraps = shape.length === 1 && data.length > 64;
  const width = wraps ? Math.ceil(Math.sqrt(6 * data.length)) : columnsOf(values);
  const height = wraps ? Math.ceil(data.length / width) : rowsOf(values);
  const scale = { map, extent: extent ?? finiteExtent(data) };
  const pixels = new Uint8ClampedArray(4 * width * height);
  (isColour(values, map) ? paintColour : paintMapped)(pixels, data, scale);
  return { shape, data, width, height, pixels, scale };
}
