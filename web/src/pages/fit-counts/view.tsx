import { useReported, type ViewProps } from '../../app/page';
import { formatCount, formatNumber } from '../../data/format';
import { sourceOf } from '../../data/sources';
import { CalibrationFigure } from '../../ui/calibration';
import { ErrorText } from '../../ui/control';
import { DescentButtons, LossFigure, statusOf, stepOf } from '../../ui/descent';
import { Card, Facts } from '../../ui/layout';
import { Placeholder } from '../../ui/photo-card';
import { SourcePicker } from '../../ui/source-picker';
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
  const status = fit.unbounded ? 'no finite optimum' : statusOf(fit);
  return (
    <>
      <div class="plot-pair">
        <LossFigure descent={fit} name="mean Poisson loss" />
        <CalibrationFigure groups={fit.calibration} />
      </div>
      <Facts facts={{ step: stepOf(fit), loss: fit.current.loss, rows: formatCount(rows), status }} />
      {fit.unbounded && (
        <p class="warning">
          The columns single out some rows whose counts are all 0. Their rate sinks without end, so the largest
          coefficients mean nothing. Untick the column that marks those rows.
        </p>
      )}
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
        hint="Every rate starts at 1. Drop a CSV anywhere on the page, or paste a table, to fit your own counts."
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
