import { convTranspose2d, type Tensor, type TensorLike } from 'kernlet';
import type { Cells } from '../../data/cells';
import { shapeOfCall } from '../../data/shape-of-call';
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
    rank: number | null;
    cell: number | null;
    photo: string;
  }>;

export const geometryOf = ({ stride, padding, outputPadding, dilation }: UpsampleSettings) => ({
  stride,
  padding,
  outputPadding,
  dilation,
});

export type ConvOptions = ReturnType<typeof geometryOf> & { groups?: number; bias?: Tensor | null };

export const resultShape = (inputShape: readonly number[], weight: TensorLike, options: ConvOptions): number[] =>
  shapeOfCall(inputShape, (input) => convTranspose2d(input, weight, options));
