import { crc32, deflateSync, inflateSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { init, readNpy, readSafetensors } from 'kernlet';
import { expect, fixture, saved } from './support';

await init();

/** From record_files.py. */
export const recorded = readSafetensors(fixture('recorded.safetensors')).tensors;

interface Values {
  shape: readonly number[];
  data: ArrayLike<number | bigint>;
}

export const savedArray = async (page: Page, button = 'Save .npy') => readNpy(await saved(page, button));

export function expectSame(actual: Values, expected: Values, tolerance = 0, label = '') {
  expect(actual.shape, label).toEqual(expected.shape);
  const errors = Array.from(expected.data, (value, at) => Math.abs(Number(value) - Number(actual.data[at])));
  expect(
    errors.reduce((most, error) => Math.max(most, error)),
    label,
  ).toBeLessThanOrEqual(tolerance);
}

/** Every `step`-th row and column of [1, C, H, W]. */
export function thinned({ shape: [, channels, height, width], data }: Values, step: number) {
  const [rows, columns] = [Math.ceil(height / step), Math.ceil(width / step)];
  const at = (index: number) =>
    (Math.floor(index / (rows * columns)) * height + (Math.floor(index / columns) % rows) * step) * width +
    (index % columns) * step;
  return {
    shape: [1, channels, rows, columns],
    data: Array.from({ length: channels * rows * columns }, (_, index) => data[at(index)]),
  };
}

/** An 8-bit PNG. Colour type 0 is grey, and 6 is RGBA. */
export function png(width: number, height: number, colourType: number, row: Buffer | ((y: number) => Buffer)) {
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (name: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const lines = Array.from({ length: height }, (_, y) => [Buffer.of(0), typeof row === 'function' ? row(y) : row]);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.of(8, colourType, 0, 0, 0)])),
    chunk('IDAT', deflateSync(Buffer.concat(lines.flat()), { level: 1 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** `pattern` of record_files.py. */
export const pattern = (height: number, width: number) =>
  png(width, height, 6, (y) =>
    Buffer.from(Array.from({ length: width }, (_, x) => [x * x + 3 * y, x + y * y, x * y, x + 2 * y]).flat()),
  );

/** The stored levels of a PNG that the playground saved, as [1, C, H, W]. It checks every checksum. */
export function levelsOf(file: Buffer) {
  const [width, height, size] = [file.readUInt32BE(16), file.readUInt32BE(20), file[24] / 8];
  const channels = { 0: 1, 4: 2, 2: 3, 6: 4 }[file[25]];
  const parts = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const end = at + 8 + file.readUInt32BE(at);
    if (crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) throw new Error('A checksum is wrong.');
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT') parts.push(file.subarray(at + 8, end));
  }
  const [lines, step] = [inflateSync(Buffer.concat(parts)), channels * size];
  const data = new Uint16Array(channels * height * width);
  for (let y = 0; y < height; y++) {
    const line = lines.subarray(y * (1 + width * step) + 1, (y + 1) * (1 + width * step));
    if (lines[y * (1 + width * step)] !== 1) throw new Error('Only the filter “Sub” is read here.');
    for (let at = step; at < line.length; at++) line[at] += line[at - step];
    for (let at = 0; at < width * channels; at++) {
      data[((at % channels) * height + y) * width + Math.floor(at / channels)] = line.readUIntBE(at * size, size);
    }
  }
  return { shape: [1, channels, height, width], data };
}
