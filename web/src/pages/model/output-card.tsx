import { useState } from 'preact/hooks';
import { formatNumber, formatTime } from '../../data/format';
import type { Bitmap } from '../../data/picture';
import { FeedButtons } from '../../live/feed-buttons';
import type { Feed } from '../../live/use-feed';
import { liveFacts, useFrames } from '../../live/use-frames';
import { ColourScale } from '../../ui/colour-scale';
import { ErrorText } from '../../ui/control';
import { Segmented, Select } from '../../ui/inputs';
import { Card, Facts, Figure } from '../../ui/layout';
import { PictureCanvas, Pixels } from '../../ui/picture';
import { SaveButton } from '../../ui/save';
import { useProbe } from '../../ui/use-probe';
import { pngOfBitmap } from '../../worker/png';
import { useJob } from '../../worker/use-job';
import type { OutputKind, OutputView } from './jobs/outputs';
import type { Run } from './jobs/session';
import { askFrame, askModel, useModelJob } from './use-run';

const KIND_LABELS = { mask: 'Mask', picture: 'Picture', classes: 'Top classes' };

const formatBytes = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KiB` : `${formatNumber(bytes / 2 ** 20, 3)} MiB`;

function Classes({ classes }: { classes: NonNullable<OutputView['classes']> }) {
  return (
    <ol class="classes">
      {classes.map(({ index, score, probability }) => (
        <li key={index}>
          <span>class {index}</span>
          <i style={{ '--share': probability }} />
          <b>{probability < 1e-4 ? '≈ 0' : formatNumber(100 * probability, 3)}%</b>
          <span class="shape">{formatNumber(score, 4)}</span>
        </li>
      ))}
    </ol>
  );
}

function Output({ name, view, photo }: { name: string; view: OutputView; photo: Bitmap | undefined }) {
  const { picture, tint, classes, shape, note } = view;
  const probing = useProbe({ name, ready: true }, picture);
  const overlay = tint && photo && (
    <>
      <Pixels class="overview" image={photo} />
      <Pixels class="overview tint" image={tint} />
    </>
  );
  return (
    <Figure title={name} shape={shape}>
      {classes && <Classes classes={classes} />}
      {picture && (
        <PictureCanvas picture={picture} label="The model’s output" overlay={overlay} {...probing}>
          {!tint && <ColourScale scale={picture.scale} />}
        </PictureCanvas>
      )}
      <p class="hint">{note}</p>
    </Figure>
  );
}

interface OutputCardProps {
  run: Run;
  busy: boolean;
  feed: Feed;
  onFrame: (frame: File) => void;
}

export function OutputCard({ run, busy, feed, onFrame }: OutputCardProps) {
  const { id, inputs, outputs, request } = run;
  const [chosen, choose] = useState<{ name?: string; kind?: OutputKind }>({});
  const name = outputs.find((own) => own === chosen.name) ?? outputs[0] ?? '';
  const wanted = { id, name, kind: chosen.kind };
  const job = useModelJob('viewOutput', wanted);
  const still = useJob('originalPhoto', request.photo);
  const hasPhoto = inputs.some((input) => !Object.hasOwn(request.arrays, input.name));
  // A change of options replaces the worker. The video plays on meanwhile.
  const live = useFrames(feed, (frame) => (busy ? undefined : askFrame({ ...wanted, frame })));
  const view = live ? live.result?.view : job.output;
  const photo = live?.frame ?? still.output;
  const save = (format: 'png' | 'npy') => () => askModel('saveOutput', { ...wanted, format });
  const takeFrame = async (frame: Bitmap): Promise<void> => {
    feed.stop();
    onFrame(new File([await pngOfBitmap(frame)], 'frame.png'));
  };
  const credits = [request.model.credit, hasPhoto && !live && request.photo.credit];

  return (
    <Card
      title="Output"
      hint={request.model.name}
      busy={busy || job.busy || still.busy}
      actions={
        <>
          {outputs.length > 1 && (
            <Select
              label="Output"
              value={name}
              choices={outputs.map((own) => ({ id: own, label: own }))}
              onChange={(own) => choose({ name: own })}
            />
          )}
          {view && view.kinds.length > 1 && (
            <Segmented
              label="Show as"
              value={view.kinds.find((kind) => kind === chosen.kind) ?? view.kind}
              choices={view.kinds.map((kind) => ({ id: kind, label: KIND_LABELS[kind] }))}
              onChange={(kind) => choose({ name, kind })}
            />
          )}
          {(hasPhoto || feed.active) && <FeedButtons feed={feed} />}
        </>
      }
    >
      <ErrorText text={feed.problem ?? (busy || job.busy ? undefined : job.error?.message)} />
      <div class="pictures model-output">
        {hasPhoto && photo && (
          <Figure title={live ? 'frame' : 'photo'}>
            <div class="frame" style={{ '--frame': photo.width / photo.height }}>
              <div class="picture plain" style={{ '--aspect': photo.width / photo.height }}>
                <Pixels image={photo} label="The model’s input" />
              </div>
            </div>
            <p class="credit">{credits.filter(Boolean).join('. ')}</p>
          </Figure>
        )}
        {view ? <Output {...{ name, view, photo }} /> : <div class="placeholder">Working…</div>}
      </div>
      <footer>
        <Facts
          facts={{
            ...(live && liveFacts(live)),
            'compiled time': formatTime(live ? live.result?.milliseconds : run.milliseconds),
            'weights and buffers': formatBytes(run.bytes),
          }}
        />
        <div class="actions">
          {live ? (
            <button type="button" class="quiet" onClick={() => void takeFrame(live.frame)}>
              Inspect this frame
            </button>
          ) : (
            <>
              {view?.picture && <SaveButton what="PNG" file="model-output.png" make={save('png')} />}
              <SaveButton what=".npy" file="model-output.npy" make={save('npy')} />
            </>
          )}
        </div>
      </footer>
    </Card>
  );
}
