import type { ComponentType } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Recipe } from '../code/recipe-card';
import type { Snippets } from '../code/torch-call';
import { countOf, MAX_GRID_SIDE, type Cells } from '../data/cells';
import { formatShape } from '../data/format';
import type { SourceKind } from '../data/sources';
import type { Field, Settings } from '../state/fields';
import type { Importer } from '../state/importing';
import type { Preset, Side } from '../state/link';
import type { PageStore, Patch } from '../state/use-page-state';
import type { ShownRefusal } from '../ui/refusal';
import type { JobState } from '../worker/use-job';

export interface Refusal extends ShownRefusal {
  readonly side: Side;
}

export interface ViewProps<S extends Settings> {
  readonly a: S;
  /** The second set of options, while comparing. */
  readonly b: S | null;
  /** The side to explain. */
  readonly side: Side;
  readonly presetId: string;
  /** Those that the view uses. */
  readonly fields: readonly Field[];
  /** Changes that side, unless told to change both. Shared fields always change on both. */
  readonly set: (patch: Patch<S>, side?: 'both', view?: string) => void;
  /** Shows a refusal beside the control that caused it, or clears it. */
  readonly report: (refusal: Refusal | undefined) => void;
}

/** A tab of a page. */
export interface View<S extends Settings> {
  readonly id: string;
  readonly label: string;
  readonly Component: ComponentType<ViewProps<S>>;
  /** Whether a photo that is opened here is shown here, and not on the Photo tab. */
  readonly showsPhoto?: boolean;
  /** Its code, if that is not the page's. With `null`, the view offers its own. */
  readonly snippets?: ((settings: S) => Snippets) | null;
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
  /** Takes the page's files, if they are not photos. */
  readonly importer?: (set: PageStore<S>['set'], current: S, view: string) => Importer;
  /** Says why the controls of a group have no effect at the moment, if they have none. */
  readonly idleNote?: (group: string, settings: S, view: string) => string | false;
  /** What else a control's change brings with it. */
  readonly alongWith?: (name: string, changed: S) => Partial<S>;
  readonly snippets?: (settings: S) => Snippets;
  /** For a whole job, the code that it runs. */
  readonly recipe?: Recipe;
}

export function useReport(
  report: ViewProps<Settings>['report'],
  side: Side,
  message: string | undefined,
  earlier: boolean,
): void {
  useLayoutEffect(() => {
    report(message === undefined ? undefined : { side, message, earlier });
    return () => report(undefined);
  }, [side, message, earlier]);
}

/** Shows a job's refusal beside the controls. */
export function useReported<Output>({ report }: Pick<ViewProps<Settings>, 'report'>, job: JobState<Output>) {
  useReport(report, job.error?.side ?? 'a', job.error?.message, job.output !== undefined);
  return job;
}

const MAX_GRID_CELLS = 2048;

/** Refuses a result that a grid of numbers could not show. */
export function checkShowable(shape: readonly number[]): void {
  if (countOf(shape) === 0) throw new Error(`The result, ${formatShape(shape)}, is empty.`);
  if (countOf(shape) > MAX_GRID_CELLS || Math.max(...shape) > MAX_GRID_SIDE) {
    throw new Error(`The result, ${formatShape(shape)}, is too large to show as numbers.`);
  }
}
