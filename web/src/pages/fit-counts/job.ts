import { add, exp, matmul, readNpy, scope } from 'kernlet';
import { fitPoisson } from '../../../../examples/poisson-fit.ts';
import { calibration } from '../../data/calibration';
import { columnsOf, range } from '../../data/cells';
import { notCounts, stack, type Roles } from '../../data/columns';
import { formatCount } from '../../data/format';
import type { Contents, Source } from '../../data/sources';
import { readTable, type Column } from '../../data/table';
import { fetchSource } from '../../worker/photos';
import { keepLatest, replay } from '../../worker/replay';
import { COUNTS, isConstant, problemOf, proposeRoles, type Choice } from './columns';
import { redundant } from './redundant';

/** A rate this small is on its way to 0, and a coefficient to infinity. */
const VANISHING = 1e-7;

/** A sample is a CSV file. The visitor's table comes as the import step read it. */
async function readColumns(source: Source): Promise<{ columns: readonly Column[]; roles: Roles }> {
  const file = await fetchSource(source);
  if (!source.table) {
    const table = readTable(new TextDecoder().decode(file));
    return { columns: table.columns, roles: proposeRoles(table) };
  }
  const array = readNpy(file).to('float64');
  const valuesOf = (at: number): Float64Array =>
    array.data.subarray(at * columnsOf(array), (at + 1) * columnsOf(array));
  return { ...source.table, columns: source.table.columns.map((column, at) => ({ ...column, values: valuesOf(at) })) };
}

const loadTable = keepLatest(async (source: Source) => {
  const { columns, roles } = await readColumns(source);
  const target = roles.indexOf(COUNTS);
  const counts = columns[target];
  if (!counts) throw new Error('No column holds counts: whole numbers from 0 up that are not all the same.');
  const fault = notCounts(counts) ?? problemOf(counts, COUNTS);
  if (fault) throw new Error(`The counts cannot be fitted: ${fault}.`);
  const facts = columns.map((column, at) => {
    const problem = problemOf(column, roles[at]);
    return { name: column.name, problem, canCount: !problem && !notCounts(column), ticked: Boolean(roles[at]) };
  });
  return { columns, facts, target };
});

export async function checkTable(source: Source): Promise<Contents> {
  const { facts, target } = await loadTable(source);
  return { notices: [`The counts are taken from “${facts[target]?.name ?? ''}”.`] };
}

const prepare = keepLatest(async ({ source, ...choice }: Choice & { source: Source }) => {
  const { columns, facts, ...proposed } = await loadTable(source);
  const target = choice.target !== null && facts[choice.target]?.canCount ? choice.target : proposed.target;
  const ticked = range(facts.length).filter(
    (at) => at !== target && !facts[at]?.problem && (choice.use ? choice.use[at] === 1 : facts[at]?.ticked),
  );
  const chosen = [target, ...ticked].flatMap((index) => columns[index] ?? []);
  const allRows = range(chosen[0]?.values.length ?? 0);
  const rows = allRows.filter((row) => chosen.every(({ values }) => !Number.isNaN(values[row])));
  const complete = chosen.map(({ values }) => Float64Array.from(rows, (row) => values[row] ?? NaN));
  const flat = chosen[complete.findIndex(isConstant)];
  const repeats = flat ? [] : redundant(stack(complete.slice(1), rows.length));
  const independent = <T>(all: T[]): T[] => all.filter((_, at) => !repeats[at]);
  const model = {
    columns: facts,
    target,
    predictors: independent(ticked),
    redundant: ticked.filter((_, at) => repeats[at]),
    rows: rows.length,
    incomplete: allRows.length - rows.length,
  };
  if (flat) {
    const left = `the ${formatCount(rows.length)} rows that have every chosen column`;
    return { model, problem: `“${flat.name}” does not vary in ${left}. Leave out a column with many empty cells.` };
  }
  const counts = stack(complete.slice(0, 1), rows.length);
  const features = stack(independent(complete.slice(1)), rows.length);
  return { model, data: { counts, features, after: replay(fitPoisson(features, counts)) } };
});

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
    unbounded: converged && rates.some((rate) => rate < VANISHING),
    calibration: calibration(rates, counts),
    dispersion: pearson / Math.max(1, model.rows - model.predictors.length - 1),
  };
  return { model, fit };
}
