import { sourceOf } from '../data/sources';
import type { Settings } from '../state/fields';
import { PhotoCard } from '../ui/photo-card';
import type { Traced } from '../ui/use-origin';
import type { JobInput, JobName, JobOutput } from '../worker/client';
import type { Comparison, ComparisonRequest } from '../worker/photo-job';
import type { SaveRequest } from '../worker/save';
import { useDraggedJob, type JobState } from '../worker/use-job';
import { useReported, type View, type ViewProps } from './page';

/** The jobs that render a source with settings `S`. */
export type ComparisonJob<S> = {
  [Name in JobName]: ComparisonRequest<S> extends JobInput<Name>
    ? JobOutput<Name> extends Comparison
      ? Name
      : never
    : never;
}[JobName];

export function useComparison<S>(name: ComparisonJob<S>, request: ComparisonRequest<S>): JobState<Comparison> {
  return useDraggedJob(name, request as JobInput<ComparisonJob<S>>) as JobState<Comparison>;
}

interface PhotoTab {
  /** That of saved files. */
  readonly name: string;
  readonly hint: string;
  /** That of the result. */
  readonly title?: string;
  /** The job again, if it moves pixels. */
  readonly traced?: Traced['job'];
}

/** The usual photo tab: one job's pictures. */
export function photoView<S extends Settings & { photo: string }>(
  job: ComparisonJob<S> & SaveRequest['job'],
  tab: PhotoTab,
): View<S> {
  function Component(props: ViewProps<S>) {
    const { a, b, set } = props;
    const state = useReported(props, useComparison(job, { source: sourceOf('photo', a.photo), a, b }));
    return (
      <PhotoCard
        {...tab}
        call={{ job, a, b }}
        job={state}
        photo={a.photo}
        onPhoto={(photo) => set({ photo } as Partial<S>)}
      />
    );
  }
  return { id: 'photo', label: 'Photo', Component };
}
