import type { Tensor } from 'kernlet';
import type { Extent } from '../data/colours';
import type { Levels } from '../data/picture';

/** How a picture's numbers are to be understood. */
export interface Look {
  /** In PyTorch's layout, and in an array's own rank. */
  readonly shape: readonly number[];
  /** The values that are drawn as black and white. */
  readonly extent: Extent;
  /** Whether a sample's channels make one picture: red, green and blue, or any picture with alpha. */
  readonly colour: boolean;
  /** Set if the numbers are an image's levels. */
  readonly levels?: Levels;
  /** How an array was read, if it has an axis that may be its channels. */
  readonly channelsLast?: boolean;
  readonly notices: readonly string[];
}

/** An image or an array at its full size. It is read in bands, because all of a large one would not fit as floats. */
export interface Raster extends Look {
  /** So many rows of every plane, as [1, planes, rows, W]. */
  readonly band: (top: number, rows: number) => Tensor<'float32'>;
}

/** The runs of at most `size` that cover `length`, each as its start and its length. */
export const runsOf = (length: number, size: number): [number, number][] =>
  Array.from({ length: Math.ceil(length / size) }, (_, run) => [run * size, Math.min(size, length - run * size)]);
