export type Objective = (point: number[]) => { loss: number; gradient: number[] };

/** Gradient descent that finds its own step size. Yields every point, and returns the last. */
export function* descend(objective: Objective, point: number[]) {
  let { loss, gradient } = objective(point);
  yield { point, loss };
  for (let size = 1; ; size /= 2) {
    const promised = size * Math.hypot(...gradient) ** 2;
    if (!(promised > 1e-11 && promised < Infinity)) return point;
    const trial = point.map((value, index) => value - size * (gradient[index] ?? 0));
    const found = objective(trial);
    if (found.loss < loss - promised / 2) {
      [point, { loss, gradient }, size] = [trial, found, 4 * size];
      yield { point, loss };
    }
  }
}
