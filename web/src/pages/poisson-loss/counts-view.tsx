import { dot, line, rectY, ruleY } from '@observablehq/plot';
import { useReported, type ViewProps } from '../../app/page';
import { formatCount, formatNumber } from '../../data/format';
import { sourceOf } from '../../data/sources';
import type { Side } from '../../state/link';
import { CalibrationFigure } from '../../ui/calibration';
import { PasteButton } from '../../ui/import-dialog';
import { Card, Facts, Figure } from '../../ui/layout';
import { Pictures, Placeholder, sideOf } from '../../ui/photo-card';
import { dashed, INK, Plot } from '../../ui/plot';
import { SaveResult } from '../../ui/save';
import { PlanePicker, SourcePicker } from '../../ui/source-picker';
import type { JobOutput } from '../../worker/client';
import { useDraggedJob } from '../../worker/use-job';
import { poissonImporter } from './importer';
import type { PoissonSettings } from './settings';
import { countSourcesOf, FROM_NUMBERS } from './sources';

const OVERDISPERSED = 1.5;

type Bar = JobOutput<'scoreCounts'>['a']['histogram'][number];

const middleOf = ({ count, width }: Bar): number => count + (width - 1) / 2;

function CountPlots({ scored, side }: { scored: JobOutput<'scoreCounts'>; side: Side }) {
  const { a, b } = scored;
  const chosen = sideOf(scored, side);
  const { calibration } = chosen;
  const sides = calibration ? [] : [{ ...a, ink: INK.main }, ...(b ? [{ ...b, ink: INK.second }] : [])];
  const names: Record<string, string> = b ? { A: INK.main, B: INK.second } : { 'Poisson at this prediction': INK.main };
  const { rows, incomplete, mean, variance } = a.data;
  const reduction = chosen.reduction !== 'none' && chosen.reduction;
  return (
    <>
      <div class="plot-pair">
        <Figure title={calibration ? 'The counts' : 'The counts, and the prediction'}>
          <Plot
            label="Histogram of the counts beside the predicted Poisson distribution"
            legend={{ observed: INK.faint, ...(!calibration && names) }}
            options={() => ({
              x: { label: 'count' },
              y: { label: 'share of rows (%)', percent: true, grid: true },
              marks: [
                rectY(a.histogram, {
                  x1: (bar: Bar) => middleOf(bar) - 0.42 * bar.width,
                  x2: (bar: Bar) => middleOf(bar) + 0.42 * bar.width,
                  y: 'observed',
                  fill: INK.faint,
                }),
                ...sides.map(({ histogram, ink }) =>
                  line(histogram, { x: middleOf, y: 'predicted', stroke: ink, marker: 'dot' }),
                ),
                ruleY([0]),
              ],
            })}
          />
        </Figure>
        {calibration ? (
          <CalibrationFigure groups={calibration} />
        ) : (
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
        )}
      </div>
      {incomplete > 0 && <p class="warning">Rows left out for a missing value: {formatCount(incomplete)}.</p>}
      {!calibration && variance > OVERDISPERSED * mean && (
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
  const source = countSourcesOf(a);
  const settings = (side === 'b' && b) || a;
  const photons = `Photons of ${sourceOf('photo', a.photo).name}`;
  const job = useReported(props, useDraggedJob('scoreCounts', { source, a, b }));
  const { output } = job;
  return (
    <>
      <Card
        title="On real counts"
        lead
        side="switch"
        hint={
          source.predictions
            ? 'Each count is scored against its own prediction.'
            : 'One prediction for every row. The loss is lowest where the rate is the mean count.'
        }
        busy={job.busy}
      >
        <div class="actions">
          <SourcePicker
            kind="counts"
            label="Counts"
            value={a.counts}
            further={{ numbers: FROM_NUMBERS, photo: photons }}
            onChange={(counts) => set({ counts })}
          />
          <SourcePicker
            kind="predictions"
            label="Predictions"
            value={source.predictions ? a.predictions : 'constant'}
            further={{ constant: 'One for all', numbers: FROM_NUMBERS }}
            onChange={(predictions) => set({ predictions })}
          />
        </div>
        <div class="actions">
          {(['input', 'target', undefined] as const).map((only) => (
            <PasteButton key={only} importer={poissonImporter(set, a, 'counts', only)} />
          ))}
        </div>
        {source.isPhoto && (
          <p class="hint">The photo’s first channel that is drawn, as counts from 0 at black to 20 at white.</p>
        )}
        {source.isPhoto && <PlanePicker source={source.counts} />}
        {output ? <CountPlots scored={output} side={side} /> : <Placeholder job={job} />}
        <p class="credit">{source.counts.credit}</p>
      </Card>
      {output && (
        <Card
          title="Every row’s loss"
          side="tag"
          hint="One pixel for each row, in reading order, before the reduction."
          actions={
            <SaveResult name="poisson-loss" request={{ job: 'scoreCounts', source, settings }} arrays={output.arrays} />
          }
        >
          <Pictures comparison={output} title="losses" subject={{ name: source.counts.url, ready: !job.busy }} />
        </Card>
      )}
    </>
  );
}
