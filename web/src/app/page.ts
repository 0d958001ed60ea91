import type { ComponentType } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Recipe } from '../code/recipe-card';
import type { Snippets } from '../code/torch-call';
import { countOf, type Cells } from '../data/cells';
import { formatShape, messageOf } from '../data/format';
import type { SourceKind } from '../data/sources';
import type { Field, Settings } from '../state/fields';
import type { Preset, Side } from '../state/link';
import type { JobState } from '../worker/use-job';

export interface Refusal {
  readonly side: Side;
  readonly message: string;
}

export interface ViewProps<S extends Settings> {
  readonly a: S;
  /** The second set of options, while comparing. */
  readonly b: S | null;
  /** The side to explain. */
  readonly side: Side;
  readonly presetId: string;
  /** The preset's own settings, which are known to work. */
  readonly fallback: S;
  /** Changes that side, unless told to change both. Shared fields always change on both. */
  readonly set: (patch: Partial<S>, side?: 'both') => void;
  /** Shows a refusal beside the control that caused it, or clears it. */
  readonly report: (refusal: Refusal | undefined) => void;
}

/** A tab of a page. */
export interface View<S extends Settings> {
  readonly id: string;
  readonly label: string;
  readonly Component: ComponentType<ViewProps<S>>;
  /** Its code, if that is not the page's. */
  readonly snippets?: (settings: S) => Snippets;
  /** The same, for code that depends on the photo's shape. */
  readonly photoSnippets?: (settings: S, shape: readonly number[]) => Snippets;
}

export interface PageDefinition<S extends Settings> {
  readonly title: string;
  /** The functions it is about. */
  readonly subtitle: string;
  /** What the operator does, in a line. It stands in for a preset's question once that no longer applies. */
  readonly about: string;
  /** A function, because the schema can be read only after `init()`. */
  readonly fields: () => readonly Field[];
  readonly presets: readonly [Preset<S>, ...Preset<S>[]];
  readonly views: readonly [View<S>, ...View<S>[]];
  /** What a large file becomes. The page has a field and a view of that name. */
  readonly source: SourceKind;
  /** Where a small array from a file goes, to be shown in the first view. Throws if it does not fit. */
  readonly takeCells?: (cells: Cells, current: S) => Partial<S>;
  /** What else a control's change brings with it. */
  readonly alongWith?: (name: string, changed: S) => Partial<S>;
  readonly snippets?: (settings: S) => Snippets;
  /** For a whole job, the code that it runs. */
  readonly recipe?: Recipe;
}

export interface Outcome<S, R> {
  readonly settings: S;
  readonly result: R;
  readonly error?: string;
}

/** `compute(settings)`. If that is refused: the last outcome, or that of `fallback`, with the error. */
export function useLastGood<S, R>(settings: S, fallback: S, compute: (settings: S) => R): Outcome<S, R> {
  const last = useRef<Outcome<S, R> | null>(null);
  return useMemo(() => {
    try {
      return (last.current = { settings, result: compute(settings) });
    } catch (error) {
      return { ...(last.current ?? { settings: fallback, result: compute(fallback) }), error: messageOf(error) };
    }
  }, [settings]);
}

function useReport(report: ViewProps<Settings>['report'], side: Side, message: string | undefined): void {
  useLayoutEffect(() => {
    report(message === undefined ? undefined : { side, message });
    return () => report(undefined);
  }, [side, message]);
}

interface Results<S, R> {
  /** The chosen side's settings as they are, even if refused. */
  readonly edited: S;
  /** The chosen side's last good result, and the settings that it came from. */
  readonly result: R;
  readonly settings: S;
  /** Both results, while comparing. */
  readonly sides: Readonly<Record<Side, R>> | null;
}

/** Runs small work for both sides on the page's own thread. */
export function useResults<S extends Settings, R>(
  { a, b, side, fallback, report }: ViewProps<S>,
  compute: (settings: S) => R,
): Results<S, R> {
  const first = useLastGood(a, fallback, compute);
  const second = useLastGood(b, fallback, (settings) => settings && compute(settings));
  const ofB = second.error !== undefined && (side === 'b' || first.error === undefined);
  useReport(report, ofB ? 'b' : 'a', ofB ? second.error : first.error);
  const sides = second.result && { a: first.result, b: second.result };
  if (side === 'b' && b && sides) return { edited: b, settings: second.settings ?? b, result: sides.b, sides };
  return { edited: a, settings: first.settings, result: first.result, sides };
}

/** Shows a job's refusal beside the controls. */
export function useReported<Output>({ report }: Pick<ViewProps<Settings>, 'report'>, job: JobState<Output>) {
  useReport(report, job.error?.side ?? 'a', job.error?.message);
  return job;
}

const MAX_GRID_SIDE = 40;
const MAX_GRID_CELLS = 2048;

/** Refuses a result that a grid of numbers could not show. */
export function checkShowable(shape: readonly number[]): void {
  if (countOf(shape) === 0) throw new Error(`The result, ${formatShape(shape)}, is empty.`);
  if (countOf(shape) > MAX_GRID_CELLS || Math.max(...shape) > MAX_GRID_SIDE) {
    throw new Error(`The result, ${formatShape(shape)}, is too large to show as numbers.`);
  }
}
