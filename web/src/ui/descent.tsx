import { dot, line } from '@observablehq/plot';
import { useEffect, useState } from 'preact/hooks';
import type { Field } from '../state/fields';
import { MAX_STEPS, type Progress } from '../worker/replay';
import type { JobState } from '../worker/use-job';
import { Figure } from './layout';
import { INK, Plot } from './plot';

type Descent = Progress<{ readonly loss: number }>;

/** The number of steps is a setting, so that a link opens at the same one. */
export const STEPS_FIELD: Field = { name: 'steps', type: 'integer', default: 0, bounds: [0, MAX_STEPS], shared: true };

const STEP_MILLISECONDS = 60;

export const stepOf = ({ history }: Descent): number => history.length - 1;

export function statusOf(descent: Descent): string {
  if (descent.converged) return 'converged';
  return stepOf(descent) < MAX_STEPS ? 'not converged yet' : 'stopped before converging';
}

/** Run, step and reset. Running asks for the next step whenever the last one has been drawn. */
export function DescentButtons(props: { job: JobState<Descent>; steps: number; onSteps: (steps: number) => void }) {
  const { job, steps, onSteps } = props;
  const [running, setRunning] = useState(false);
  const ended = job.error !== undefined || steps >= MAX_STEPS || (!job.busy && job.output?.converged === true);
  useEffect(() => {
    if (ended) setRunning(false);
    if (!running || ended || job.busy) return;
    const timer = setTimeout(() => onSteps(steps + 1), STEP_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [running, ended, job.busy, steps]);
  const goTo = (next: number): void => {
    setRunning(false);
    onSteps(next);
  };
  // aria-disabled, because a button that is truly disabled while it has the focus drops it.
  return (
    <div class="actions descent">
      <button type="button" aria-disabled={ended} onClick={() => setRunning(!running && !ended)}>
        {running ? 'Pause' : 'Run'}
      </button>
      <button type="button" class="quiet" aria-disabled={ended} onClick={() => ended || goTo(steps + 1)}>
        Step
      </button>
      <button type="button" class="quiet" aria-disabled={steps === 0} onClick={() => goTo(0)}>
        Reset
      </button>
    </div>
  );
}

/** The axis of a plot over the steps so far, with room for the first few. */
export const stepAxis = (descent: Descent) => ({
  label: 'step',
  domain: [0, Math.max(10, stepOf(descent))],
  ticks: 5,
});

export function LossFigure({ descent, name, floor }: { descent: Descent; name: string; floor?: number }) {
  const points = descent.history.map(({ loss }, step) => ({ step, loss }));
  const losses = points.map(({ loss }) => loss);
  const highest = Math.max(...losses);
  // A lone point has no range of its own.
  const lowest = floor ?? (points.length > 1 ? Math.min(...losses) : highest - 1);
  return (
    <Figure title="The loss">
      <Plot
        label={`The ${name} after each step`}
        legend={{ [name]: INK.main, now: INK.mark }}
        options={() => ({
          marginLeft: 52,
          x: stepAxis(descent),
          y: { label: 'loss', grid: true, nice: true, domain: [lowest, highest] },
          marks: [
            line(points, { x: 'step', y: 'loss', stroke: INK.main, strokeWidth: 2.5 }),
            dot(points.slice(-1), { x: 'step', y: 'loss', fill: INK.mark, r: 6 }),
          ],
        })}
      />
    </Figure>
  );
}
