export * from './arithmetic.js';
export { tensor, type NestedValues } from './create.js';
export type { DataArrays, DType, DTypeOfData, FloatType, TensorData } from './dtype.js';
export { KernletError } from './error.js';
export * from './gradients.js';
export * from './image.js';
export * from './init.js';
export * from './layers.js';
export * from './memory.js';
export * from './modules.js';
export {
  adaptiveMaxPool2d,
  adaptiveMaxPool2dWithIndices,
  affineGrid,
  convTranspose2d,
  dequantize,
  gridSample,
  maxUnpool2d,
  poissonNllLoss,
  quantize,
  quantizedConcat,
  type Pooled,
  type Quantized,
} from './operators.js';
export * from './npy.js';
export * from './options.js';
export type { OptionField } from './schema.js';
export * from './safetensors.js';
export * from './shapes.js';
export * from './tensor.js';
