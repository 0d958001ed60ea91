import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import type { Picture } from '../data/picture';
import { sourceOf } from '../data/sources';
import type { Spot } from '../data/spots';
import type { Side } from '../state/link';
import type { Comparison, Rendering } from '../worker/photo-job';
import type { SaveRequest } from '../worker/save';
import { useJob, type JobState } from '../worker/use-job';
import { ColourScale } from './colour-scale';
import { CROPPED_HINT } from './comparison';
import { Card, Figure } from './layout';
import { PictureCanvas, type PictureProps } from './picture';
import { ResultFooter } from './result-footer';
import { SaveOthers, SaveResult } from './save';
import { useSide } from './side';
import { PlanePicker, SourcePicker } from './source-picker';
import { useOrigin, type Traced } from './use-origin';
import { useProbe, type Subject } from './use-probe';

export const sideOf = <R extends Rendering>({ a, b }: Comparison<R>, side: Side): R => (side === 'b' && b ? b : a);

interface PicturesProps {
  comparison: Comparison;
  subject: Subject;
  /** The title of the result. */
  title?: string | undefined;
  original?: Picture | undefined;
  onDrag?: PictureProps['onDrag'];
  byTouch?: boolean;
  traced?: Traced | undefined;
}

/** A job's pictures under one probe: the result and its extras, or A, B and their difference. */
export function Pictures({
  comparison,
  subject,
  title = 'output',
  original,
  onDrag,
  byTouch = false,
  traced,
}: PicturesProps) {
  const { a, b, difference, preview, cold } = comparison;
  const chosen = sideOf(comparison, useSide());
  // A drag leaves the probe where it is.
  const peak = useRef<Spot | undefined>(undefined);
  if (!preview) peak.current = difference?.peak;
  const probing = useProbe({ ...subject, name: `${subject.name} ${b ? 'compared' : ''}` }, a.picture, peak.current);
  const origin = useOrigin(traced, comparison, original, probing);
  const markingOf = (picture: Picture) => {
    if (!origin) return probing;
    // An extra, such as the unpooled map, lines up with the input.
    if (picture === original || Object.values(a.extras ?? {}).includes(picture)) return origin.ofInput;
    return origin.ofResult(picture === a.picture ? 'a' : picture === b?.picture ? 'b' : undefined);
  };
  // The input is on the left, as it is among the numbers. A and B keep a row to themselves.
  const shown: Record<string, Picture | undefined> = b
    ? {
        A: a.picture,
        B: b.picture,
        input: original,
        [`|A − B|${a.compareBy ? `, ${a.compareBy}` : ''}`]: difference?.picture,
      }
    : { input: original, [title]: a.picture, ...a.extras };
  const figures = Object.entries(shown).flatMap(([label, picture]) => (picture ? [{ label, picture }] : []));
  const layout = a.picture.shape.length === 1 ? 'strips' : figures.length === 3 ? 'three' : '';
  // The footer has the result's scale.
  const hasOwnScale = ({ scale }: Picture): boolean => JSON.stringify(scale) !== JSON.stringify(chosen.picture.scale);
  const facts = {
    ...chosen.facts,
    mean: chosen.picture.mean,
    ...(difference && { 'largest difference': difference.largest }),
  };
  return (
    <>
      <div class={`pictures ${layout}`}>
        {figures.map(({ label, picture }) => (
          <Figure key={label} title={label} shape={picture.shape}>
            <PictureCanvas
              {...{ picture, label, byTouch, ...markingOf(picture) }}
              frame={original}
              preview={preview && picture !== original}
              onDrag={picture === a.picture || picture === b?.picture ? onDrag : undefined}
            >
              {hasOwnScale(picture) && <ColourScale scale={picture.scale} />}
            </PictureCanvas>
          </Figure>
        ))}
      </div>
      {origin && (
        <p class="origin" data-busy={origin.busy ? '' : undefined}>
          {origin.text}
        </p>
      )}
      {difference?.cropped && <p class="hint">{CROPPED_HINT}</p>}
      <ResultFooter time={cold ? undefined : chosen.milliseconds} scale={chosen.picture.scale} facts={facts} />
    </>
  );
}

interface PhotoCardProps extends Pick<PicturesProps, 'title' | 'onDrag' | 'byTouch'> {
  /** Names the saved files. */
  name: string;
  hint: string;
  job: JobState<Comparison>;
  /** The job's name and its settings. */
  call: Pick<Traced, 'a' | 'b'> & { job: SaveRequest['job'] };
  /** The job again, if it moves pixels. */
  traced?: Traced['job'] | undefined;
  photo: string;
  onPhoto: (photo: string) => void;
  actions?: ComponentChildren;
}

export function PhotoCard({ name, hint, job, call, traced, photo, onPhoto, actions, ...pictures }: PhotoCardProps) {
  const source = sourceOf('photo', photo);
  const original = useJob('originalPhoto', source);
  const { output } = job;
  const settings = (useSide() === 'b' && call.b) || call.a;
  const saves = output && { name, request: { job: call.job, source, settings }, arrays: output.arrays };
  return (
    <Card
      title="On a photo"
      lead
      side="switch"
      hint={hint}
      busy={job.busy || original.busy}
      actions={
        <>
          {actions}
          <SourcePicker kind="photo" value={photo} onChange={onPhoto} />
          {saves && <SaveResult {...saves} />}
        </>
      }
    >
      <PlanePicker source={source} />
      {output ? (
        <Pictures
          {...pictures}
          comparison={output}
          subject={{ name: source.url, ready: !job.busy }}
          original={original.output}
          traced={traced && { ...call, job: traced, source, current: !job.busy && !job.error }}
        />
      ) : (
        <Placeholder job={job} />
      )}
      {saves && <SaveOthers {...saves} />}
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
