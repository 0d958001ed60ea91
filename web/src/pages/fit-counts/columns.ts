import { range } from '../../data/cells';
import { formatNumber } from '../../data/format';
import type { Column } from '../../data/table';

/** What a column can be in the model. */
export interface Role {
  readonly name: string;
  /** Why it can be nothing. */
  readonly problem: string | undefined;
  /** Whether it holds only whole numbers from 0 up. */
  readonly counts: boolean;
  readonly binary: boolean;
  /** Whether it only numbers the rows. */
  readonly serial: boolean;
}

/** The visitor's choice: the counts' column, and 1 for each column that predicts them. `null` leaves it to the page. */
export type Choice = Readonly<{ target: number | null; use: readonly number[] | null }>;

export const isConstant = (values: Float64Array): boolean => values.every((value) => value === values[0]);

export function roleOf({ name, values, problem }: Column): Role {
  const known = values.filter((value) => !Number.isNaN(value));
  const [first] = known;
  const sameness = first === undefined ? 'it is empty' : `it is always ${formatNumber(first)}`;
  return {
    name,
    problem: problem ?? (isConstant(known) ? sameness : undefined),
    counts: known.every((value) => Number.isInteger(value) && value >= 0),
    binary: known.every((value) => value === 0 || value === 1),
    serial: known.length > 5 && known.every((value, row) => value === (first ?? 0) + row),
  };
}

export const canCount = (role: Role | undefined): boolean => role?.counts === true && role.problem === undefined;

/** The columns of a choice, as far as this table has them. */
export function chooseColumns(roles: readonly Role[], choice: Choice): { target: number; predictors: number[] } {
  const indices = range(roles.length);
  const candidates = indices.filter((index) => canCount(roles[index]));
  const likeliest = candidates.find((index) => !roles[index]?.serial && !roles[index]?.binary);
  const target = candidates.find((index) => index === choice.target) ?? likeliest ?? candidates[0];
  if (target === undefined) {
    const faulty = roles.find(({ problem }) => problem);
    const cause = faulty ? ` In “${faulty.name}”, ${faulty.problem ?? ''}.` : '';
    throw new Error(`No column holds counts: whole numbers from 0 up that are not all the same.${cause}`);
  }
  const wanted = (index: number): boolean => (choice.use ? choice.use[index] === 1 : !roles[index]?.serial);
  return { target, predictors: indices.filter((index) => index !== target && !roles[index]?.problem && wanted(index)) };
}
