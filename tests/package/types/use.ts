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
export const chained: Float32Array = x.sub(1).div(2).unsqueeze(0).sum([1], { keepdim: true }).data;
export const mask: k.Tensor<'bool'> = x.gt(2).logicalAnd(k.tensor([true]));
export const count: k.Tensor<'int64'> = mask.sum();
export const scaled: k.Tensor<'float32'> = x.to('uint8').div(255);
export const whole: k.Tensor<'uint8'> = x.to('uint8').add(1).div(2, { roundingMode: 'floor' });
export const halves: k.Tensor<'float32'> = x.to('int32').mul(0.5);
export const wider: k.Tensor<'float64'> = k.where(mask, x, x.to('float64'));
export const steps: k.Tensor<'int64'> = k.arange(5, { dtype: 'int64' });
export const top: k.Tensor<'int64'> = x.topk(1, { largest: false }).indices;
export const parts: k.Tensor<'float32'>[] = x.chunk(2, -1).map(k.relu);

class Block extends k.Module {
  conv = new k.Conv2d(1, 2, 3, { padding: 'same', bias: false });
  rest = new k.Sequential(new k.BatchNorm2d(2), new k.LeakyReLU(0.2), new k.MaxPool2d(2, { stride: 1 }));
  gain = k.parameter(k.ones([1]));
  forward(input: k.Tensor<'float32'>): k.Tensor<'float32'> {
    return this.rest.forward(this.conv.forward(input)).mul(this.gain);
  }
}
export const features: Float32Array = new k.Sequential(new Block(), new k.Flatten()).forward(x).data;

const block = new Block();
const fast = k.compile((input) => block.forward(input.to('float32')));
export const replayed: Float32Array = fast(x).data;
export const fromPlain: Float32Array = fast({ data: single, shape: [1, 1, 2, 2] }).data;
const both = k.compile((a: k.Tensor<'float32'>, b: k.Tensor<'float32'>) => ({ sum: a.add(b), parts: [a.gt(b)] }));
export const sum: Float32Array = both(x, x).sum.data;
export const masks: k.Tensor<'bool'>[] = both(x, x).parts;
export const places: k.Tensor<'int64'> = k.compile((input) => input.topk(1))(x).indices;
export const product: k.Tensor = k.compile((a, b) => a.mul(b))(x, x);
export const firstOp: string | undefined = fast.inspect(x)[0]?.op;
export function runFile(file: ArrayBuffer): k.Tensor | undefined {
  const model: k.OnnxModel = k.loadOnnx(file, { externalData: { 'model.onnx.data': bytes } });
  return model.run({ [model.inputs[0]?.name ?? '']: x })['mask'];
}
if (single[3] !== 4 || threads !== 1) throw new Error('the first call went wrong');

export function mistakes(): void {
  // @ts-expect-error: it takes two tensors
  both(x);
  // @ts-expect-error: not a tensor
  fast(1);
  // @ts-expect-error: the result is not a tensor
  k.compile((input) => input.shape.length);
  // @ts-expect-error: not synchronous
  k.compile((input) => Promise.resolve(input));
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
  // @ts-expect-error: nothing works in place
  new k.ReLU({ inplace: true }).forward(x);
  // @ts-expect-error: the kernel size is required
  new k.Conv2d(1, 2).forward(x);
  // @ts-expect-error: not synchronous
  k.scope(async () => x);
}
