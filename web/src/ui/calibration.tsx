import { dot, line } from '@observablehq/plot';
import type { calibration } from '../data/calibration';
import { Figure } from './layout';
import { INK, Plot } from './plot';

export function CalibrationFigure({ groups }: { groups: ReturnType<typeof calibration> }) {
  const all = groups.flatMap(({ predicted, observed }) => [predicted, observed]);
  const domain = [Math.min(0, ...all), 1.1 * Math.max(0, ...all)];
  const diagonal = domain.map((end) => [end, end]);
  return (
    <Figure title="Observed against predicted">
      <Plot
        label="The mean count against the mean predicted rate, for groups of rows"
        legend={{ 'rows of like rate, in up to ten groups': INK.main, 'a perfect fit': INK.faint }}
        options={() => ({
          marginLeft: 52,
          x: { label: 'predicted rate', domain, ticks: 6 },
          y: { label: 'mean count', domain, grid: true },
          marks: [
            line(diagonal, { stroke: INK.faint, strokeWidth: 2 }),
            dot(groups, { x: 'predicted', y: 'observed', fill: INK.main, r: 5 }),
          ],
        })}
      />
    </Figure>
  );
}
