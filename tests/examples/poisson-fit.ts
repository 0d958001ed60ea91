import { add, div, full, matmul, mul, poissonNllLoss, poissonNllLossBackward, reshape, scope } from 'kernlet';
import { sub, tensor, type Tensor } from 'kernlet';
import { descend } from './descend.ts';

/** Fits log rate = intercept + slopes · features, for float64 `features` of [K, N] and `counts` of [1, N]. */
export function* fitPoisson(features: Tensor<'float64'>, counts: Tensor<'float64'>) {
  const [columns, rows] = features.shape as [number, number];
  // Standardised features need far fewer steps.
  const average = full([rows, 1], 1 / rows, 'float64');
  const mean = matmul(features, average);
  const centred = sub(features, mean);
  const spread = tensor(matmul(mul(centred, centred), average).data.map(Math.sqrt), [columns, 1]);
  const x = div(centred, spread);

  const objective = ([bias = 0, ...weights]: number[]) =>
    scope(() => {
      const logRates = add(matmul(tensor(Float64Array.from(weights), [1, columns]), x), bias);
      const grad = poissonNllLossBackward(1, logRates, counts, { only: ['input'] }).input;
      const gradient = [rows * matmul(grad, average).item(), ...matmul(x, reshape(grad, [rows, 1])).data];
      return { loss: poissonNllLoss(logRates, counts).item(), gradient };
    });

  for (const { point, loss } of descend(objective, Array<number>(1 + columns).fill(0))) {
    const [bias = 0, ...weights] = point;
    const slopes = div(tensor(Float64Array.from(weights), [1, columns]), reshape(spread, [1, columns]));
    yield { loss, slopes, intercept: bias - matmul(slopes, mean).item() };
  }
}
