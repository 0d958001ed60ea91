import { convTranspose2d, type Tensor, type TensorLike } from 'kernlet';
import type { Cells } from '../../data/cells';
import type { Pair } from '../../state/fields';

export type UpsampleSettings = Readonly<{
  stride: Pair;
  padding: Pair;
  outputPadding: Pair;
  dilation: Pair;
  kernelSize: Pair;
  /** Cropped, or extended with ones, to the channels and the kernel size. */
  weight: Cells;
}>;

export type ConvSettings = UpsampleSettings &
  Readonly<{
    groups: number;
    bias: Cells | null;
    inChannels: number;
    groupOutputs: number;
    /** [channels, H, W]. Cropped, or extended with ones, to `inChannels`. */
    input: Cells;
    triedSize: Pair | null;
    photo: string;
  }>;

export const geometryOf = ({ stride, padding, outputPadding, dilation }: UpsampleSettings) => ({
  stride,
  padding,
  outputPadding,
  dilation,
});

export type ConvOptions = ReturnType<typeof geometryOf> & { groups?: number; bias?: Tensor | null };

/** The shape of the result, found at no cost from an empty batch. */
export function resultShape(inputShape: readonly number[], weight: TensorLike, options: ConvOptions): number[] {
  const empty = { data: new Float32Array(), shape: inputShape.with(0, 0) };
  return convTranspose2d(empty, weight, options).shape.with(0, 1);
}
