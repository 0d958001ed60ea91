// What the peers' pages share.
import { type Operand, sides } from '../workloads.ts';
import manifest from './package.json' with { type: 'json' };

export const MODULES = '/bench/peers/node_modules';

export const versions = manifest.dependencies;

/** Transposes each of `batch` matrices of rows × columns. */
function transpose(data: ArrayLike<number>, batch: number, rows: number): Float32Array<ArrayBuffer> {
  const columns = data.length / batch / rows;
  const result = new Float32Array(data.length);
  for (let base = 0, from = 0; base < data.length; base += rows * columns) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) result[base + column * rows + row] = data[from++] ?? NaN;
    }
  }
  return result;
}

/** NCHW to NHWC. Other ranks stay as they are. */
export function toChannelsLast({ data, shape }: Operand): Operand {
  if (shape.length !== 4) return { data, shape };
  const [batch, channels, height, width] = sides(shape);
  return { data: transpose(data, batch, channels), shape: [batch, height, width, channels] };
}

export function fromChannelsLast(data: ArrayLike<number>, shape: number[]): ArrayLike<number> {
  if (shape.length !== 4) return data;
  const [batch, height, width] = sides(shape);
  return transpose(data, batch, height * width);
}
