import { scope, type Tensor } from 'kernlet';
import { columnsOf, countOf, rowsOf } from '../data/cells';
import { difference } from '../data/difference';
import { formatShape, messageOf } from '../data/format';
import { meanOf, paint, type Picture } from '../data/picture';
import type { Source } from '../data/sources';
import { timeOnce, type Timed } from '../data/timing';
import type { Side } from '../state/use-page-state';
import { floatsOf, loadPhoto, type Photo } from './photos';
import { JobError } from './protocol';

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

export interface Comparison<R extends Rendering = Rendering> {
  readonly a: R & { readonly mean: number };
  readonly b?: R;
  readonly difference?: { readonly picture: Picture; readonly largest: number; readonly cropped: boolean };
}

export interface ComparisonRequest<S> {
  readonly source: Source;
  readonly a: S;
  readonly b: S | null;
}

const MAX_RESULT_PIXELS = 4096 * 2304;
const MAX_RESULT_SIDE = 16384;

/** Refuses a result that a canvas could not show, before it is computed. */
export function checkDrawable(shape: readonly number[]): void {
  const [rows, columns] = [rowsOf({ shape }), columnsOf({ shape })];
  if (countOf(shape) === 0) throw new Error(`The result, ${formatShape(shape)}, is empty.`);
  if (rows * columns > MAX_RESULT_PIXELS || Math.max(rows, columns) > MAX_RESULT_SIDE) {
    throw new Error(`The result would be ${formatShape(shape)}, which is too large to draw. Try a smaller photo.`);
  }
}

/** Times `run` without the copy of its result out of WebAssembly memory. `prepare` makes its untimed input. */
export function timeKernel<Input>(prepare: () => Input, run: (input: Input) => Tensor): Timed<Tensor> {
  let milliseconds = 0;
  const value = scope(() => {
    const input = prepare();
    const timed = timeOnce(() => run(input));
    milliseconds = timed.milliseconds;
    return timed.value;
  });
  return { value, milliseconds };
}

export function paintLike(photo: Photo, result: Tensor): Picture {
  return paint({ shape: result.shape, data: floatsOf(result) }, 'grey', photo.extent);
}

function compare(a: Rendering, b: Rendering): NonNullable<Comparison['difference']> {
  const subject = ({ picture, extras, compareBy = '' }: Rendering): Picture => extras?.[compareBy] ?? picture;
  const distances = difference(subject(a), subject(b));
  const { largest, cropped, shape } = distances;
  // Each pixel shows the channel that differs most.
  const area = rowsOf(distances) * columnsOf(distances);
  const data = distances.data.slice(0, area);
  for (let start = area; start < distances.data.length; start += area) {
    for (let at = 0; at < area; at++) data[at] = Math.max(data[at] ?? 0, distances.data[start + at] ?? 0);
  }
  return { picture: paint({ shape: shape.slice(-2), data }, 'magma'), largest, cropped };
}

/** A job that loads its source, renders one or two sets of options, and compares them. */
export function comparisonJob<Input, S, R extends Rendering>(
  load: (source: Source) => Promise<Input>,
  render: (input: Input, settings: S) => R,
): (request: ComparisonRequest<S>) => Promise<Comparison<R>> {
  let warm = false;
  return async (request) => {
    const input = await load(request.source);
    const renderSide = (settings: S, side: Side): R => {
      try {
        return render(input, settings);
      } catch (error) {
        throw new JobError(messageOf(error), side);
      }
    };
    // The first call also compiles the kernel, which would be shown as its time.
    if (!warm) renderSide(request.a, 'a');
    warm = true;
    const first = renderSide(request.a, 'a');
    const a = { ...first, mean: meanOf(first.picture.data) };
    if (!request.b) return { a };
    const b = renderSide(request.b, 'b');
    return { a, b, difference: compare(a, b) };
  };
}

export function photoJob<S>(render: (photo: Photo, settings: S) => Rendering) {
  return comparisonJob(loadPhoto, render);
}

export async function originalPhoto(source: Source): Promise<Picture> {
  const photo = await loadPhoto(source);
  return paintLike(photo, photo.tensor);
}
