import { dequantize, quantize, quantizedConcat, type Tensor } from 'kernlet';

/** Joins NHWC branches along their channels as 8-bit values, each quantized in a range of its own. */
export function joinQuantized(branches: { values: Tensor; min: number; max: number }[]) {
  const parts = branches.map(({ values, min, max }) => quantize(values, min, max));
  const { output, outputMin, outputMax } = quantizedConcat(
    3,
    parts.map((part) => part.output),
    parts.map((part) => part.outputMin),
    parts.map((part) => part.outputMax),
  );
  return { quantized: output, values: dequantize(output, outputMin, outputMax) };
}
