import { isLabel, isSerial, isSound, knownOf, notCounts, type Roles } from '../../data/columns';
import { formatNumber } from '../../data/format';
import type { Column } from '../../data/table';

export const [COUNTS, PREDICTOR] = ['counts', 'predictor'] as const;

/** The visitor's choice: the counts' column, and 1 for each column that predicts them. `null` keeps the import's roles. */
export type Choice = Readonly<{ target: number | null; use: readonly number[] | null }>;

export const isConstant = (values: Float64Array): boolean => values.every((value) => value === values[0]);

/** Why a column can have no part in the model. With a `role`, the visitor has accepted its odd cells as gaps. */
export function problemOf(column: Column, role?: string): string | undefined {
  const known = knownOf(column);
  if (column.odd && !role) return column.odd;
  if (column.unsure && !role) return `“${column.twoWays}” can be read in two ways`;
  if (known.some((value) => !Number.isFinite(value))) return 'it holds an infinity';
  return isConstant(known)
    ? `it is ${known.length > 0 ? `always ${formatNumber(known[0] ?? NaN)}` : 'empty'}`
    : undefined;
}

/** The counts are the first column that can be, for choice one that is no index and no yes or no. */
export function proposeRoles({ columns }: { columns: readonly Column[] }): Roles {
  const usable = columns.filter((column) => column.format && !isLabel(column) && !problemOf(column, PREDICTOR));
  const candidates = usable.filter((column) => column.unsure === true || !notCounts(column));
  const likeliest = candidates.find((column) => !isSerial(column) && column.values.some((value) => value > 1));
  const target = likeliest ?? candidates[0];
  const predicts = (column: Column): boolean => usable.includes(column) && isSound(column) && !isSerial(column);
  return columns.map((column) => (column === target ? COUNTS : predicts(column) ? PREDICTOR : undefined));
}
