import { reshape, type Tensor, type TensorLike } from 'kernlet';
import { columnsOf, countOf, rowsOf, type Values } from '../data/cells';
import type { Extent } from '../data/colours';
import { difference } from '../data/difference';
import { formatShape, messageOf } from '../data/format';
import { finiteExtent, paint, type Picture } from '../data/picture';
import type { Contents, Source } from '../data/sources';
import { contrastOf, type Spot } from '../data/spots';
import { timeOnce } from '../data/timing';
import type { Side } from '../state/link';
import { batchShape, loadPhoto, ownShape, reducedPhoto, shownPlanes, type Photo } from './photos';
import { JobError } from './protocol';
import { firstRuns, timeSteadily, type Stopwatch } from './stopwatch';

/** What one set of options makes of a photo. */
export interface Rendering {
  readonly picture: Picture;
  readonly milliseconds: number;
  /** Further pictures, by title. */
  readonly extras?: Readonly<Record<string, Picture>>;
  /** The extra to take the difference of, where the results themselves would not line up. */
  readonly compareBy?: string;
  /** Figures to show, by name. */
  readonly facts?: Readonly<Record<string, number | string>>;
}

/** A rendering as the worker has it, with each array that can be saved. The operator's result comes first. */
export type Rendered<R extends Rendering = Rendering> = R & {
  readonly arrays: Readonly<Record<string, () => TensorLike>>;
};

export interface Comparison<R extends Rendering = Rendering> {
  /** The names of the arrays that can be saved. */
  readonly arrays: readonly string[];
  /** Whether all of it was made from a smaller copy of the source. */
  readonly preview: boolean;
  /** Whether its kernel ran for the first time, so that the times are of code that is not yet optimised. */
  readonly cold: boolean;
  readonly a: R;
  readonly b?: R;
  readonly difference?: {
    readonly picture: Picture;
    readonly largest: number;
    readonly cropped: boolean;
    /** Where the difference is best seen. A preview has no such place. */
    readonly peak: Spot | undefined;
  };
}

export interface ComparisonRequest<S, Given = Source> {
  readonly source: Given;
  readonly a: S;
  readonly b: S | null;
  /** Whether a control is being dragged, so that a quick answer is better than a full one. */
  readonly dragging?: boolean;
}

const MAX_RESULT_PIXELS = 4096 * 2304;
const MAX_RESULT_SIDE = 16384;
const MAX_RESULT_VALUES = 64_000_000;

/** Refuses a result that a canvas could not show, before it is computed. */
export function checkDrawable(shape: readonly number[]): void {
  const [rows, columns] = [rowsOf({ shape }), columnsOf({ shape })];
  if (countOf(shape) === 0) throw new Error(`The result, ${formatShape(shape)}, is empty.`);
  if (rows * columns > MAX_RESULT_PIXELS || Math.max(rows, columns) > MAX_RESULT_SIDE) {
    throw new Error(`The result would be ${formatShape(shape)}, which is too large to draw. Try a smaller photo.`);
  }
  if (countOf(shape) > MAX_RESULT_VALUES) {
    throw new Error(
      `The result would be ${formatShape(shape)}: the limit is ${MAX_RESULT_VALUES / 1e6} million numbers.`,
    );
  }
}

/** A copy in WebAssembly memory, which the calls of the open scope read in place. */
export const scoped = (values: Tensor): Tensor => reshape(values, values.shape);

/** Draws the planes of `result` that are shown of the photo. With an `extent`, they no longer hold its levels. */
export function paintLike(photo: Photo, result: Pick<Tensor<'float32'>, 'data' | 'shape'>, extent?: Extent): Picture {
  const { first, count } = photo.shown;
  const area = rowsOf(result) * columnsOf(result);
  // A copy, because the page is handed a picture's memory.
  const data = result.data.slice(first * area, (first + count) * area);
  const picture = paint({ shape: [count, ...result.shape.slice(-2)], data }, 'grey', extent ?? photo.extent);
  return { ...picture, shape: ownShape(photo, result), levels: extent ? undefined : photo.levels };
}

/** Results to save, each in the photo's own rank, and the input that gave them. */
export const arraysLike = (photo: Photo, results: Readonly<Record<string, Tensor>>): Rendered['arrays'] =>
  Object.fromEntries(
    Object.entries({ ...results, input: photo.tensor }).map(([name, values]) => [
      name,
      () => reshape(values, ownShape(photo, values)),
    ]),
  );

function compare(a: Rendering, b: Rendering, preview: boolean): NonNullable<Comparison['difference']> {
  const subject = ({ picture, extras, compareBy = '' }: Rendering): Values => {
    const { shape, data, height, width } = extras?.[compareBy] ?? picture;
    return { data, shape: shape.length === 1 ? shape : [data.length / (height * width), height, width] };
  };
  const distances = difference(subject(a), subject(b));
  const { largest, cropped, shape } = distances;
  // Each pixel shows the channel that differs most.
  const area = rowsOf(distances) * columnsOf(distances);
  const data = distances.data.slice(0, area);
  for (let start = area; start < distances.data.length; start += area) {
    const plane = distances.data.subarray(start, start + area);
    for (let at = 0; at < area; at++) data[at] = Math.max(data[at] ?? 0, plane[at] ?? 0);
  }
  const picture = paint({ shape: shape.slice(-2), data }, 'magma', [0, finiteExtent(data)[1]]);
  const { period } = a.picture;
  const peak = preview ? undefined : contrastOf(a.picture, b.picture, picture);
  return { picture: period ? { ...picture, period } : picture, largest, cropped, peak };
}

/** Paints a heat map again, on a scale that holds the other's values too. A photo keeps its colours. */
function onCommonScale<R extends Rendering>(own: R, other: R): R {
  const { map, extent } = own.picture.scale;
  if (map === 'grey') return own;
  const ends = [...extent, ...other.picture.scale.extent];
  return { ...own, picture: paint(own.picture, map, [Math.min(...ends), Math.max(...ends)]) };
}

const PREVIEW_SIDE = 480;
const COMPARED_PREVIEW_SIDE = 320;

/**
 * A job that loads its source, renders one or two sets of options, and compares them. In a drag, `reduce` gives an input
 * whose result is about `side` pixels long.
 */
export function comparisonJob<Given, Input, S extends object, R extends Rendering>(
  load: (source: Given) => Promise<Input>,
  reduce: (input: Input, side: number, settings: S) => Input,
  render: (input: Input, settings: S, time: Stopwatch) => Rendered<R>,
) {
  const isFirst = firstRuns();
  const answer = (input: Input, request: ComparisonRequest<S, Given>, preview: boolean): Comparison<R> => {
    const renderSide = (settings: S, side: Side): R & { arrays: string[] } => {
      try {
        const rendered = render(input, settings, request.dragging ? timeOnce : timeSteadily);
        return { ...(rendered as R), arrays: Object.keys(rendered.arrays) };
      } catch (error) {
        throw new JobError(messageOf(error), side);
      }
    };
    const a = renderSide(request.a, 'a');
    const b = request.b && renderSide(request.b, 'b');
    const cold = !request.dragging && [request.a, request.b ?? request.a].map(isFirst).includes(true);
    const both = { preview, cold, arrays: a.arrays };
    if (!b) return { ...both, a };
    return { ...both, a: onCommonScale(a, b), b: onCommonScale(b, a), difference: compare(a, b, preview) };
  };
  const job = async (request: ComparisonRequest<S, Given>): Promise<Comparison<R>> => {
    const whole = await load(request.source);
    try {
      const input = request.dragging
        ? reduce(whole, request.b ? COMPARED_PREVIEW_SIDE : PREVIEW_SIDE, request.a)
        : whole;
      if (input !== whole) return answer(input, request, true);
    } catch {
      // Options may be wrong for the small copy alone, so only the whole input can refuse them.
    }
    return answer(whole, request, false);
  };
  const once = async (source: Given, settings: S) => render(await load(source), settings, timeOnce);
  return Object.assign(job, { once });
}

export function photoJob<S extends object>(render: (photo: Photo, settings: S, time: Stopwatch) => Rendered) {
  return comparisonJob<Source, Photo, S, Rendering>(loadPhoto, reducedPhoto, render);
}

export async function originalPhoto(source: Source): Promise<Picture> {
  const photo = await loadPhoto(source);
  return paintLike({ ...photo, shown: { ...photo.shown, first: 0 } }, shownPlanes(photo));
}

export const photoShape = async (source: Source): Promise<number[]> => batchShape(await loadPhoto(source));

export async function checkPhoto(source: Source): Promise<Contents> {
  const photo = await loadPhoto(source);
  const [samples = 1, channels = 1] = batchShape(photo);
  return {
    notices: photo.notices,
    planes: { samples, channels, colour: photo.colour, channelsLast: photo.channelsLast },
  };
}
