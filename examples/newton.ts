import type { Tensor } from 'kernlet';
import type { Objective } from './descend.ts';

type Matrix = Tensor<'float64'>;

/** A step that moves no coordinate by this much is not worth taking. */
const NEGLIGIBLE = 1e-5;
const SINGULAR = 1e-11;

/** Solves by Gauss–Jordan elimination. An unknown that the earlier ones already account for is left undefined. */
export function solve(symmetric: Matrix, right: readonly number[]) {
  const size = right.length;
  const rows = right.map((value, row) => [...symmetric.data.subarray(row * size, (row + 1) * size), value]);
  const pivots = rows.map((row, at) => {
    const pivot = row[at] ?? 0;
    if (!(pivot > SINGULAR * (symmetric.data[at * size + at] ?? 0))) return undefined;
    for (const other of rows.filter((candidate) => candidate !== row)) {
      const factor = (other[at] ?? 0) / pivot;
      row.forEach((value, column) => (other[column] = (other[column] ?? 0) - factor * value));
    }
    return pivot;
  });
  return pivots.map((pivot, at) => pivot && (rows[at]?.[size] ?? 0) / pivot);
}

/** Newton's method, which halves a step until the loss falls. Yields every point after the first. */
export function* newton(objective: Objective, hessian: (point: number[]) => Matrix, point: number[]) {
  let { loss, gradient } = objective(point);
  let step = solve(hessian(point), gradient).map((change = 0) => change);
  while (step.some((change) => Math.abs(change) > NEGLIGIBLE && Number.isFinite(change))) {
    const trial = point.map((value, at) => value - (step[at] ?? 0));
    const found = objective(trial);
    if (found.loss < loss) {
      [point, { loss, gradient }] = [trial, found];
      yield { point, loss };
      step = solve(hessian(point), gradient).map((change = 0) => change);
    } else {
      step = step.map((change) => change / 2);
    }
  }
}
