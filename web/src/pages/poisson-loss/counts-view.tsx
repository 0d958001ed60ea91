import { dot, line, rectY, ruleY } from '@observablehq/plot';
import { useReported, type ViewProps } from '../../app/page';
import { formatCount, formatNumber } from '../../data/format';
import { sourceOf } from '../../data/sources';
import type { Side } from '../../state/link';
import { Card, Facts, Figure } from '../../ui/layout';
import { Pictures, Placeholder, sideOf, SourcePicker } from '../../ui/photo-card';
import { dashed, INK, Plot } from '../../ui/plot';
import { SavePicture } from '../../ui/save';
import type { JobOutput } from '../../worker/client';
import { useDraggedJob } from '../../worker/use-job';
import type { PoissonSettings } from './settings';

const OVERDISPERSED = 1.5;

function CountPlots({ scored, side }: { scored: JobOutput<'scoreCounts'>; side: Side }) {
  const { a, b } = scored;
  const chosen = sideOf(scored, side);
  const sides = [{ ...a, ink: INK.main }, ...(b ? [{ ...b, ink: INK.second }] : [])];
  const names: Record<string, string> = b ? { A: INK.main, B: INK.second } : { 'Poisson at this prediction': INK.main };
  const { rows, mean, variance } = a.data;
  const reduction = chosen.reduction !== 'none' && chosen.reduction;
  return (
    <>
      <div class="plot-pair">
        <Figure title="The counts, and the prediction">
          <Plot
            label="Histogram of the counts beside the predicted Poisson distribution"
            legend={{ observed: INK.faint, ...names }}
            options={() => ({
              x: { label: 'count' },
              y: { label: 'share of rows (%)', percent: true, grid: true },
              marks: [
                rectY(a.histogram, {
                  x1: ({ count }: { count: number }) => count - 0.42,
                  x2: ({ count }: { count: number }) => count + 0.42,
                  y: 'observed',
                  fill: INK.faint,
                }),
                ...sides.map(({ histogram, ink }) =>
                  line(histogram, { x: 'count', y: 'predicted', stroke: ink, marker: 'dot' }),
                ),
                ruleY([0]),
              ],
            })}
          />
        </Figure>
        <Figure title="The loss against the prediction">
          <Plot
            label="The reduced loss for each constant prediction"
            legend={b ? { A: INK.main, B: dashed(INK.second) } : { loss: INK.main, 'this prediction': INK.mark }}
            options={() => ({
              marginLeft: 52,
              x: { label: 'input' },
              y: { label: 'loss', grid: true },
              marks: sides.flatMap(({ curve, current, ink }) => [
                line(curve, {
                  x: 'input',
                  y: 'loss',
                  stroke: ink,
                  strokeWidth: 2.5,
                  strokeDasharray: ink === INK.main ? 'none' : '6 6',
                }),
                dot(curve.some(({ input }) => input >= current.input) ? [current] : [], {
                  x: 'input',
                  y: 'loss',
                  fill: b ? ink : INK.mark,
                  r: 6,
                }),
              ]),
            })}
          />
        </Figure>
      </div>
      {variance > OVERDISPERSED * mean && (
        <p class="hint">
          These counts are overdispersed: their variance is {formatNumber(variance / mean, 2)} times their mean, and a
          Poisson’s equals it. The loss still finds the mean, but no single rate fits both the zeros and the long tail.
        </p>
      )}
      <footer>
        <Facts
          facts={{
            ...(reduction && { [`loss (${reduction})`]: chosen.current.loss }),
            rows: formatCount(rows),
            'mean count': mean,
            variance,
            'log of the mean': Math.log(mean),
          }}
        />
      </footer>
    </>
  );
}

export function CountsView(props: ViewProps<PoissonSettings>) {
  const { a, b, side, set } = props;
  const source = sourceOf('counts', a.counts);
  const job = useReported(props, useDraggedJob('scoreCounts', { source, a, b }));
  const { output } = job;
  return (
    <>
      <Card
        title="On real counts"
        lead
        side="switch"
        hint="One prediction for every row. The loss is lowest where the rate is the mean count."
        busy={job.busy}
        actions={<SourcePicker kind="counts" value={a.counts} onChange={(counts) => set({ counts })} />}
      >
        {output ? <CountPlots scored={output} side={side} /> : <Placeholder job={job} />}
        <p class="credit">{source.credit}</p>
      </Card>
      {output && (
        <Card
          title="Every row’s loss"
          side="tag"
          hint="One pixel for each row, in reading order, before the reduction."
          actions={<SavePicture name="poisson-loss" picture={sideOf(output, side).picture} disabled={output.preview} />}
        >
          <Pictures comparison={output} title="losses" subject={{ name: source.url, ready: !job.busy }} />
        </Card>
      )}
    </>
  );
}
