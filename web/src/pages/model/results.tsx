import { useRef } from 'preact/hooks';
import { ListingsCard } from '../../code/listings-card';
import type { Feed } from '../../live/use-feed';
import { RecordCard, Verdict } from './compare-card';
import { companionsOf, keep, type Model } from './files';
import { GraphCard } from './graph-card';
import type { Graph } from './jobs/graph';
import type { Run } from './jobs/session';
import { OutputCard } from './output-card';
import type { ModelSettings } from './settings';
import { runningCode } from './snippets';
import { StepCard } from './step-card';
import { useModelJob } from './use-run';

interface ResultsProps {
  run: Run;
  /** Whether a newer run is on its way. */
  busy: boolean;
  model: Model;
  settings: ModelSettings;
  feed: Feed;
  set: (patch: Partial<ModelSettings>) => void;
  onFile: (file: File) => void;
}

/** Where NaN begins, or else the first step that has a page of its own, or else the first of all. */
function mostTelling({ nodes }: Graph): number {
  const choices = [
    nodes.findIndex(({ hasNaN }) => hasNaN),
    nodes.findIndex(({ op }) => op === 'gridSample' || op === 'convTranspose2d'),
    nodes.findIndex(({ op }) => op !== 'input'),
  ];
  return choices.find((index) => index >= 0) ?? 0;
}

export function Results({ run, busy, model, settings, feed, set, onFile }: ResultsProps) {
  const { id, graph } = run;
  const { recording } = companionsOf(model);
  const job = useModelJob('compareRun', { id, recording });
  const comparison = job.output?.id === id && job.output.url === recording?.url ? job.output : undefined;
  const matches = comparison?.matches ?? [];
  const first = matches.find(({ error }) => error > settings.tolerance);
  const verdicts = new Map(
    matches.map(
      (own) => [own.index, own === first ? 'first' : own.error > settings.tolerance ? 'differs' : 'agrees'] as const,
    ),
  );
  const { index, channel } =
    settings.step !== null && settings.step < graph.nodes.length
      ? { index: settings.step, channel: settings.channel }
      : (first ?? { index: mostTelling(graph), channel: settings.channel });
  const select = (step: number): void =>
    set({ step, channel: matches.find((own) => own.index === step)?.channel ?? 0 });
  const explorer = useRef<HTMLDivElement>(null);
  const show = (step: number): void => {
    select(step);
    explorer.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  };

  return (
    <>
      {run.notices.length > 0 && <p class="warning">{run.notices.join(' ')}</p>}
      <OutputCard {...{ run, busy, feed }} onFrame={onFile} />
      {feed.active && (
        <p class="warning">
          The steps below are still those of the photo. “Inspect this frame” puts a frame in its place.
        </p>
      )}
      {comparison && (
        <Verdict
          {...{ run, comparison, first }}
          onShow={(match) => show(match.index)}
          onClear={() => keep(model, { recording: undefined })}
        />
      )}
      <div ref={explorer} class="explorer">
        <GraphCard {...{ graph, verdicts }} busy={busy || job.busy} selected={index} onSelect={select} />
        <StepCard
          {...{ run, busy, index, channel }}
          recording={comparison?.url}
          onChannel={(own) => set({ step: index, channel: own })}
        />
      </div>
      <RecordCard run={run} problem={busy || job.busy ? undefined : job.error?.message} onFile={onFile} />
      <ListingsCard hint="It runs this model, with this preprocessing." listings={runningCode(run)} />
    </>
  );
}
