import { dot, line } from '@observablehq/plot';
import { useReported, type ViewProps } from '../../app/page';
import { formatNumber } from '../../data/format';
import { sourceOf } from '../../data/sources';
import { ColourScale } from '../../ui/colour-scale';
import { DescentButtons, LossFigure, statusOf, stepAxis, stepOf } from '../../ui/descent';
import { Card, Facts, Figure } from '../../ui/layout';
import { Placeholder } from '../../ui/photo-card';
import { PictureCanvas } from '../../ui/picture';
import { INK, Plot } from '../../ui/plot';
import { PlanePicker, SourcePicker } from '../../ui/source-picker';
import { useProbe, type Subject } from '../../ui/use-probe';
import type { JobOutput } from '../../worker/client';
import { useJob } from '../../worker/use-job';
import type { Misalignment } from './job';

export type AlignSettings = Misalignment & Readonly<{ steps: number; photo: string }>;

type Aligned = JobOutput<'alignPhoto'>;

const degrees = (radians: number): number => (radians * 180) / Math.PI;
const rounded = (value: number, decimals: number): string => formatNumber(Number(value.toFixed(decimals)));
/** About a tenth of a degree, and a thousandth of a side. */
const FOUND = 0.002;
const NEAR = 0.02;

/** How far a pose is from the truth, in the pose's own units. */
function errorsOf([angle = 0, x = 0, y = 0]: readonly number[], { rotate, shiftX, shiftY }: Misalignment) {
  const turn = angle - (rotate * Math.PI) / 180;
  return [
    { name: 'rotation, in radians', ink: INK.main, error: Math.atan2(Math.sin(turn), Math.cos(turn)) },
    { name: 'shift x', ink: INK.second, error: x - shiftX },
    { name: 'shift y', ink: INK.third, error: y - shiftY },
  ];
}

function ErrorFigure({ aligned, truth }: { aligned: Aligned; truth: Misalignment }) {
  const byStep = aligned.history.map(({ point }, step) => errorsOf(point, truth).map((part) => ({ ...part, step })));
  return (
    <Figure title="The estimate minus the truth">
      <Plot
        label="The error of the rotation and of each shift after each step"
        legend={Object.fromEntries(errorsOf([], truth).map(({ name, ink }) => [name, ink]))}
        options={() => ({
          marginLeft: 52,
          x: stepAxis(aligned),
          y: { label: 'error', grid: true, zero: true, nice: true },
          color: { type: 'identity' },
          marks: [
            line(byStep.flat(), { x: 'step', y: 'error', stroke: 'ink', z: 'name', strokeWidth: 2.5 }),
            dot(byStep.at(-1), { x: 'step', y: 'error', fill: 'ink', r: 4 }),
          ],
        })}
      />
    </Figure>
  );
}

function Alignment({ aligned, truth, subject }: { aligned: Aligned; truth: Misalignment; subject: Subject }) {
  const probing = useProbe(subject, aligned.pictures.target);
  const { point, loss } = aligned.current;
  const [angle = 0, x = 0, y = 0] = point;
  const miss = Math.max(...errorsOf(point, truth).map(({ error }) => Math.abs(error)));
  const missed = miss < NEAR ? 'settled beside the true move' : 'stuck in a local minimum';
  return (
    <>
      <div class="pictures alignment">
        {Object.entries(aligned.pictures).map(([label, picture]) => (
          <Figure key={label} title={label} shape={picture.shape}>
            <PictureCanvas {...{ picture, label, ...probing }} />
          </Figure>
        ))}
      </div>
      <footer>
        <Facts
          facts={{
            step: stepOf(aligned),
            rotation: `${rounded(degrees(angle), 2)}°`,
            'shift x': rounded(x, 4),
            'shift y': rounded(y, 4),
            loss: formatNumber(loss, 4),
            status: aligned.converged && !(miss < FOUND) ? missed : statusOf(aligned),
          }}
        />
        <ColourScale scale={aligned.pictures.difference.scale} />
      </footer>
    </>
  );
}

export function AlignView(props: ViewProps<AlignSettings>) {
  const { photo, ...settings } = props.a;
  const source = sourceOf('photo', photo);
  const job = useReported(props, useJob('alignPhoto', { source, ...settings }));
  const { output } = job;
  return (
    <>
      <Card
        title="Find the move"
        lead
        hint="The target is the photo, moved. The estimate follows the gradient."
        busy={job.busy}
        actions={
          <>
            <DescentButtons job={job} steps={settings.steps} onSteps={(steps) => props.set({ steps })} />
            <SourcePicker kind="photo" value={photo} onChange={(choice) => props.set({ photo: choice, steps: 0 })} />
          </>
        }
      >
        <PlanePicker source={source} />
        {output ? (
          <Alignment subject={{ name: source.url, ready: !job.busy }} aligned={output} truth={settings} />
        ) : (
          <Placeholder job={job} />
        )}
        <p class="credit">{source.credit}</p>
      </Card>
      {output && (
        <Card
          title="Step by step"
          hint="It aligns small copies: blurred, sharp, and without the padding. The full pictures come last. The loss jumps at each change."
        >
          <div class="plot-pair">
            <LossFigure descent={output} name="mean squared error" floor={0} />
            <ErrorFigure aligned={output} truth={settings} />
          </div>
        </Card>
      )}
    </>
  );
}
