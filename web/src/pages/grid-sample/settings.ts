import { tensor, type Tensor } from 'kernlet';
import type { GridSampleTrace, SampleAxis } from 'kernlet/trace';
import type { Cells } from '../../data/cells';

export type WarpSettings = Readonly<{
  mode: 'bilinear' | 'nearest' | 'bicubic';
  paddingMode: 'zeros' | 'border' | 'reflection';
  alignCorners: boolean;
  gridAlignCorners: boolean;
  rotate: number;
  zoom: number;
  shiftX: number;
  shiftY: number;
  keepAspect: boolean;
  swirl: number;
  lens: number;
  /** Strokes of the flow brush, [count, 4]: where each began and ended, from 0 to 1. */
  flow: Cells | null;
}>;

export type GridSampleSettings = WarpSettings &
  Readonly<{
    input: Cells;
    size: readonly [number, number];
    /** A grid of [H, W, 2] placed by hand, instead of the affine one. */
    points: Cells | null;
    /** [4, 2]: the x and y of what the Live tab straightens, from 0 to 1 and clockwise from the top left. */
    corners: Cells;
    rank: number | null;
    photo: string;
  }>;

export const samplerOptions = ({ mode, paddingMode, alignCorners }: WarpSettings) => ({
  mode,
  paddingMode,
  alignCorners,
});

/** The matrix for `affineGrid`, [1, 2, 3]. `aspect` is the input's width over its height. */
export function thetaOf({ rotate, zoom, shiftX, shiftY, keepAspect }: WarpSettings, aspect: number): Tensor<'float32'> {
  // Rounded, so that a quarter turn has true zeros.
  const part = (wave: (angle: number) => number): number => Number(wave((rotate * Math.PI) / 180).toFixed(9)) / zoom;
  const [cos, sin] = [part(Math.cos), part(Math.sin)];
  const stretch = keepAspect ? aspect : 1;
  return tensor(Float32Array.of(cos, -sin / stretch, shiftX, sin * stretch, cos, shiftY), [1, 2, 3]);
}

/** The page's inputs are pictures, so their traces have two axes. */
export const axesOf = ({ axes }: GridSampleTrace) => axes as [x: SampleAxis, y: SampleAxis];
