import { add, exp, matmul, scope, tensor, type Tensor } from 'kernlet';
import { fitPoisson } from '../../../../tests/examples/poisson-fit.ts';
import { range } from '../../data/cells';
import { formatCount } from '../../data/format';
import type { Source } from '../../data/sources';
import { parseTable } from '../../data/table';
import { fetchSource } from '../../worker/photos';
import { keepLatest, replay } from '../../worker/replay';
import { chooseColumns, isConstant, roleOf, type Choice } from './columns';

const GROUPS = 10;

export const loadTable = keepLatest(async (source: Source) => {
  const { columns, notices } = parseTable(await (await fetchSource(source)).text());
  const roles = columns.map(roleOf);
  const { target } = chooseColumns(roles, { target: null, use: null });
  return { columns, roles, notices: [...notices, `The counts are taken from “${roles[target]?.name ?? ''}”.`] };
});

function stack(columns: readonly Float64Array[], rows: number): Tensor<'float64'> {
  const data = new Float64Array(columns.length * rows);
  columns.forEach((column, index) => data.set(column, index * rows));
  return tensor(data, [columns.length, rows]);
}

const prepare = keepLatest(async ({ source, ...choice }: Choice & { source: Source }) => {
  const { columns, roles } = await loadTable(source);
  const { target, predictors } = chooseColumns(roles, choice);
  const chosen = [target, ...predictors].flatMap((index) => columns[index] ?? []);
  const allRows = range(chosen[0]?.values.length ?? 0);
  const rows = allRows.filter((row) => chosen.every(({ values }) => !Number.isNaN(values[row])));
  const complete = chosen.map(({ values }) => Float64Array.from(rows, (row) => values[row] ?? NaN));
  const model = { roles, target, predictors, rows: rows.length, incomplete: allRows.length - rows.length };
  const flat = chosen[complete.findIndex(isConstant)];
  if (flat) {
    const left = `the ${formatCount(rows.length)} rows that have every chosen column`;
    return { model, problem: `“${flat.name}” does not vary in ${left}. Leave out a column with many empty cells.` };
  }
  const [counts, features] = [stack(complete.slice(0, 1), rows.length), stack(complete.slice(1), rows.length)];
  return { model, data: { counts, features, after: replay(fitPoisson(features, counts)) } };
});

const meanOver = (rows: readonly number[], values: Float64Array): number =>
  rows.reduce((sum, row) => sum + (values[row] ?? NaN), 0) / rows.length;

/** The mean count beside the mean rate, in groups of rows from the lowest rate to the highest. Equal rates stay together. */
function calibration(rates: Float64Array, counts: Float64Array) {
  const sorted = rates.toSorted();
  const limits = range(GROUPS).map((group) => sorted[Math.ceil(((group + 1) * sorted.length) / GROUPS) - 1] ?? NaN);
  const groups = limits.map((): number[] => []);
  rates.forEach((rate, row) => groups[limits.findIndex((limit) => rate <= limit)]?.push(row));
  return groups
    .filter((rows) => rows.length > 0)
    .map((rows) => ({ predicted: meanOver(rows, rates), observed: meanOver(rows, counts) }));
}

/** A choice that cannot be fitted still gives its `model`, so that the page can offer another. */
export async function fitCounts({ steps, ...request }: Choice & { source: Source; steps: number }) {
  const { model, data, problem } = await prepare(request);
  if (!data) return { model, problem };
  const { history, current, converged } = data.after(steps);
  const { intercept, slopes, loss } = current;
  const rates = scope(() => exp(add(matmul(slopes, data.features), intercept))).data;
  const counts = data.counts.data;
  const pearson = rates.reduce((sum, rate, row) => sum + ((counts[row] ?? NaN) - rate) ** 2 / rate, 0);
  const fit = {
    history: history.map((step) => ({ loss: step.loss })),
    current: { loss, intercept, slopes: [...slopes.data] },
    converged,
    calibration: calibration(rates, counts),
    dispersion: pearson / Math.max(1, model.rows - model.predictors.length - 1),
  };
  return { model, fit };
}
