import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Picture } from '../data/picture';
import { OWN, ownSources, SAMPLES, sourceOf, type SourceKind } from '../data/sources';
import type { Comparison } from '../worker/photo-job';
import { useJob, type JobState } from '../worker/use-job';
import { ColourScale } from './colour-scale';
import { CROPPED_HINT } from './comparison';
import { Card, Figure } from './layout';
import { CENTRE, PictureCanvas, type PictureProps } from './picture';
import { ResultFooter } from './result-footer';
import { SavePicture } from './save';

interface SourcePickerProps {
  kind: SourceKind;
  value: string;
  onChange: (choice: string) => void;
}

export function SourcePicker({ kind, value, onChange }: SourcePickerProps) {
  const own = ownSources.value[kind];
  const choices = Object.entries({ ...SAMPLES[kind], ...(own && { [OWN]: own }) });
  const shown = sourceOf(kind, value);
  return (
    <select
      aria-label={kind === 'photo' ? 'Photo' : 'Data'}
      value={choices.find(([, source]) => source === shown)?.[0]}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {choices.map(([id, { name }]) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface PicturesProps {
  comparison: Comparison;
  /** The title of the result. */
  title?: string | undefined;
  original?: Picture | undefined;
  onDrag?: PictureProps['onDrag'];
}

/** A job's pictures under one probe: the result and its extras, or A, B and their difference. */
export function Pictures({ comparison, title = 'output', original, onDrag }: PicturesProps) {
  const { a, b, difference, preview } = comparison;
  const [probe, onProbe] = useState(CENTRE);
  const shown: Record<string, Picture | undefined> = {
    [b ? 'A' : title]: a.picture,
    ...(b ? { B: b.picture } : a.extras),
    [a.compareBy ? `|A − B|, ${a.compareBy}` : '|A − B|']: difference?.picture,
    input: original,
  };
  const figures = Object.entries(shown).flatMap(([label, picture]) => (picture ? [{ label, picture }] : []));
  const layout = a.picture.shape.length === 1 ? 'strips' : figures.length === 3 ? 'three' : '';
  // The footer has the result's scale.
  const hasOwnScale = ({ scale }: Picture): boolean => JSON.stringify(scale) !== JSON.stringify(a.picture.scale);
  const facts = { ...a.facts, mean: a.picture.mean, ...(difference && { 'largest difference': difference.largest }) };
  return (
    <>
      <div class={`pictures ${layout}`}>
        {figures.map(({ label, picture }) => (
          <Figure key={label} title={label} shape={picture.shape}>
            <PictureCanvas
              {...{ picture, label, probe, onProbe }}
              preview={preview && picture !== original}
              onDrag={picture === a.picture ? onDrag : undefined}
            >
              {hasOwnScale(picture) && <ColourScale scale={picture.scale} />}
            </PictureCanvas>
          </Figure>
        ))}
      </div>
      {difference?.cropped && <p class="hint">{CROPPED_HINT}</p>}
      <ResultFooter time={a.milliseconds} scale={a.picture.scale} facts={facts} />
    </>
  );
}

interface PhotoCardProps extends Pick<PicturesProps, 'title' | 'onDrag'> {
  /** Names the saved files. */
  name: string;
  hint: string;
  job: JobState<Comparison>;
  photo: string;
  onPhoto: (photo: string) => void;
  actions?: ComponentChildren;
}

export function PhotoCard({ name, hint, job, photo, onPhoto, actions, ...pictures }: PhotoCardProps) {
  const source = sourceOf('photo', photo);
  const original = useJob('originalPhoto', source);
  const { output } = job;
  return (
    <Card
      title="On a photo"
      hint={hint}
      busy={job.busy || original.busy}
      actions={
        <>
          {actions}
          <SourcePicker kind="photo" value={photo} onChange={onPhoto} />
          {output && <SavePicture name={name} picture={output.a.picture} disabled={output.preview} />}
        </>
      }
    >
      {output ? <Pictures {...pictures} comparison={output} original={original.output} /> : <Placeholder job={job} />}
      <p class="credit">{source.credit}</p>
    </Card>
  );
}

/** Stands where a job's first output will be. */
export function Placeholder({ job }: { job: JobState<unknown> }) {
  return (
    <div class="placeholder" aria-busy={!job.error}>
      {job.error ? 'There is no picture for these options.' : 'Working…'}
    </div>
  );
}
