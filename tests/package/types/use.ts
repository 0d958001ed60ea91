import * as k from 'kernlet';

const { threads }: { threads: number } = await k.init();
const x = k.tensor([1, 2, 3, 4], [1, 1, 2, 2]);
const grid = k.affineGrid(k.tensor([1, 0, 0, 0, 1, 0], [1, 2, 3]), x.shape);
const options = new k.GridSampleFuncOptions().mode('nearest').alignCorners(false);
export const spread: k.GridSampleFuncOptionsObject = { ...options.toJSON(), mode: 'bicubic' };

export const mode: 'bilinear' | 'nearest' | 'bicubic' = options.mode();
export const single: Float32Array = k.gridSample(x, grid, options).data;
export const double: Float64Array = k.adaptiveMaxPool2d({ data: new Float64Array(1), shape: [1, 1, 1] }, 1).data;
export const indices: BigInt64Array = k.scope(() => k.adaptiveMaxPool2dWithIndices(x, [1, null])).indices.data;
export const codes: Int32Array = k.quantize(x, 0, 4, { dtype: 'int32' }).output.data;
export const bytes: Uint8Array = k.quantize(x, 0, 4).output.data;
export const pixels: Uint8ClampedArray = k.toImageData(x).data;
export const anyTensor: k.Tensor = k.pin(x).write(single);
export const help: string | undefined = k.schema().GridSampleFuncOptions[0]?.help;
if (single[3] !== 4 || threads !== 1) throw new Error('the first call went wrong');

export function mistakes(): void {
  // @ts-expect-error: not a mode
  k.gridSample(x, grid, { mode: 'linear' });
  // @ts-expect-error: Python's spelling
  k.gridSample(x, grid, { align_corners: true });
  // @ts-expect-error: another operator's builder
  k.convTranspose2d(x, x, options);
  // @ts-expect-error: outputSize is required
  k.adaptiveMaxPool2d(x, {});
  // @ts-expect-error: not a tensor
  k.adaptiveMaxPool2d(single, 1);
  // @ts-expect-error: another data type
  x.write(double);
  // @ts-expect-error: not synchronous
  k.scope(async () => x);
}
