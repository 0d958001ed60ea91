import { dot, line } from '@observablehq/plot';
import { useReported, type ViewProps } from '../../app/page';
import { formatCount, formatNumber } from '../../data/format';
import { sourceOf } from '../../data/sources';
import { ErrorText } from '../../ui/control';
import { DescentButtons, LossFigure, statusOf, stepOf } from '../../ui/descent';
import { Card, Facts, Figure } from '../../ui/layout';
import { Placeholder, SourcePicker } from '../../ui/photo-card';
import { INK, Plot } from '../../ui/plot';
import { useJob } from '../../worker/use-job';
import type { Choice } from './columns';
import { ModelTable, TargetPicker, type Fitted } from './model-table';

export type FitSettings = Choice & Readonly<{ steps: number; table: string }>;

export const FRESH_FIT = { target: null, use: null, steps: 0 };

const OVERDISPERSED = 1.5;
const VISITS_KEY =
  'mdvis: doctor visits in a year. lncoins: log coinsurance. idp: has an individual deductible. lpi: log incentive ' +
  'payment. fmde: log spending limit. physlm: has a physical limitation. disea: chronic diseases. hlthg, hlthf, ' +
  'hlthp: health is good, fair or poor, rather than excellent.';

function FitPlots({ fit, rows }: { fit: NonNullable<Fitted['fit']>; rows: number }) {
  const largest = Math.max(...fit.calibration.flatMap(({ predicted, observed }) => [predicted, observed]));
  const domain = [0, 1.1 * largest];
  const diagonal = domain.map((end) => [end, end]);
  return (
    <>
      <div class="plot-pair">
        <LossFigure descent={fit} name="mean Poisson loss" />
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
                dot(fit.calibration, { x: 'predicted', y: 'observed', fill: INK.main, r: 5 }),
              ],
            })}
          />
        </Figure>
      </div>
      <Facts facts={{ step: stepOf(fit), loss: fit.current.loss, rows: formatCount(rows), status: statusOf(fit) }} />
      {fit.converged && fit.dispersion > OVERDISPERSED && (
        <p class="hint">
          These counts are overdispersed: they vary {formatNumber(fit.dispersion, 2)} times as much around the fit as a
          Poisson’s would. The rates hold, but a Poisson’s error bars would be too narrow.
        </p>
      )}
    </>
  );
}

export function FitView(props: ViewProps<FitSettings>) {
  const { table, steps, ...choice } = props.a;
  const source = sourceOf('table', table);
  const job = useReported(props, useJob('fitCounts', { source, steps, ...choice }));
  const { output } = job;
  const chooser = output && {
    fitted: output,
    choice,
    onChange: (change: Partial<Choice>) => props.set({ ...change, steps: 0 }),
  };
  const descent = { ...job, output: output?.fit };
  return (
    <>
      <Card
        lead
        title="The fit"
        hint="Every rate starts at 1. Drop a CSV anywhere on the page to fit your own counts."
        busy={job.busy}
        actions={
          <>
            {output?.fit && (
              <DescentButtons job={descent} steps={steps} onSteps={(next) => props.set({ steps: next })} />
            )}
            <SourcePicker kind="table" value={table} onChange={(next) => props.set({ table: next, ...FRESH_FIT })} />
          </>
        }
      >
        {!output && !job.error && <Placeholder job={job} />}
        {output?.fit && <FitPlots fit={output.fit} rows={output.model.rows} />}
        <ErrorText text={job.error?.message ?? output?.problem} />
        {output && output.model.incomplete > 0 && (
          <p class="warning">Rows left out for a missing value: {formatCount(output.model.incomplete)}.</p>
        )}
        <p class="credit">{source.credit}</p>
      </Card>
      {chooser && (
        <Card
          title="The model"
          hint="log rate = intercept + the sum of coefficient × column. Tick the columns to use."
          actions={<TargetPicker {...chooser} />}
        >
          <ModelTable {...chooser} />
          {source.credit && <p class="credit">{VISITS_KEY}</p>}
        </Card>
      )}
    </>
  );
}
