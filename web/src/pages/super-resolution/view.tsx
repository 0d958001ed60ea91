import { useReported, type ViewProps } from '../../app/page';
import { formatNumber, formatTime } from '../../data/format';
import { sourceOf, type Source } from '../../data/sources';
import { Card, Facts, Figure } from '../../ui/layout';
import { Placeholder } from '../../ui/photo-card';
import { PictureCanvas } from '../../ui/picture';
import { SaveButtons } from '../../ui/save';
import { PlanePicker, SourcePicker } from '../../ui/source-picker';
import { useProbe, type Subject } from '../../ui/use-probe';
import { runLongJob, type JobOutput } from '../../worker/client';
import { useDraggedJob } from '../../worker/use-job';
import type { Framing } from './job';

export type EnlargeSettings = Framing & Readonly<{ photo: string }>;

const MODEL: Source = { name: 'The FSRCNN', url: new URL('models/fsrcnn-x3.safetensors', document.baseURI).href };

const TRAINED_ON = 'The network was trained on this photo, which flatters it.';
const CAVEATS: Readonly<Record<string, string>> = {
  astronaut: TRAINED_ON,
  rocket: TRAINED_ON,
  brick: TRAINED_ON,
  coffee: 'This photo is itself enlarged, so it has little fine detail.',
};

const decibels = (value: number): string =>
  `${Number.isFinite(value) ? value.toFixed(2).replace('-', '−') : formatNumber(value)} dB`;
const sizeOf = ([height, width]: readonly [number, number], scale: number): string =>
  `${scale * width} × ${scale * height}`;

function Enlargements({ enlarged, subject }: { enlarged: JobOutput<'enlargePhoto'>; subject: Subject }) {
  const { pictures, scores, milliseconds, preview, cold } = enlarged;
  const probing = useProbe(subject, pictures.FSRCNN);
  const quality = scores && {
    'FSRCNN PSNR': decibels(scores.network),
    'bicubic PSNR': decibels(scores.plain),
    ...(Number.isFinite(scores.plain) && { gain: decibels(scores.network - scores.plain) }),
  };
  return (
    <>
      <Facts facts={{ ...quality, 'kernel time': formatTime(cold ? undefined : milliseconds) }} />
      <div class="pictures">
        {Object.entries(pictures).map(([label, picture]) => (
          <Figure key={label} title={label} shape={picture.shape}>
            <PictureCanvas {...{ picture, label, preview, ...probing }} />
          </Figure>
        ))}
      </div>
    </>
  );
}

export function EnlargeView(props: ViewProps<EnlargeSettings>) {
  const { photo, ...framing } = props.a;
  const source = sourceOf('photo', photo);
  const job = useReported(props, useDraggedJob('enlargePhoto', { source, model: MODEL, ...framing }));
  const { output } = job;
  const whole = (format: 'png' | 'npy') => () =>
    runLongJob(`Enlarging ${source.name}`, 'enlargeWhole', { source, model: MODEL, format });
  return (
    <Card
      title="Three times larger"
      lead
      hint="The network does the brightness, bicubic the colour. Drop your own photo."
      busy={job.busy}
      actions={
        <>
          <SourcePicker kind="photo" value={photo} onChange={(choice) => props.set({ photo: choice })} />
          <SaveButtons name="fsrcnn" png={whole('png')} npy={whole('npy')} despiteRefusal />
        </>
      }
    >
      <PlanePicker source={source} />
      {output && (
        <p class="warning">
          Save enlarges the whole photo, from {sizeOf(output.fullSize, 1)} to {sizeOf(output.fullSize, 3)}. Below is a
          window on it{framing.shrinkFirst && ', shrunk first so that the original can judge the result'}.
        </p>
      )}
      {output ? (
        <Enlargements enlarged={output} subject={{ name: source.url, ready: !job.busy }} />
      ) : (
        <Placeholder job={job} />
      )}
      <p class="credit">{[source.credit, CAVEATS[photo]].filter(Boolean).join('. ')}</p>
    </Card>
  );
}
