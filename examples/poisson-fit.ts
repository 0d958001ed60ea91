import { cat, linear, ones, poissonNllLoss, poissonNllLossBackward, scope, tensor, type Tensor } from 'kernlet';
import { descend } from './descend.ts';
import { newton } from './newton.ts';

const GRADIENT_STEPS = 100;

const rowOf = (values: number[]) => tensor(Float64Array.from(values), [1, values.length]);

/** Fits log rate = intercept + slopes · features, for float64 `features` of [K, N] and `counts` of [1, N]. */
export function* fitPoisson(features: Tensor<'float64'>, counts: Tensor<'float64'>) {
  // Standardised features need far fewer steps.
  const mean = features.mean(1, { keepdim: true });
  const spread = features.std(1, { keepdim: true, correction: 0 });
  const x = cat([ones(counts.shape, 'float64'), features.sub(mean).div(spread)]);

  const objective = (point: number[]) =>
    scope(() => {
      const logRates = rowOf(point).matmul(x);
      const grad = poissonNllLossBackward(1, logRates, counts, { only: ['input'] }).input;
      return { loss: poissonNllLoss(logRates, counts).item(), gradient: [...linear(grad, x).data] };
    });
  const hessian = (point: number[]) => scope(() => linear(rowOf(point).matmul(x).exp().mul(x), x).div(counts.numel()));
  const fitAt = ({ point: [bias = 0, ...weights], loss }: { point: number[]; loss: number }) => {
    const slopes = rowOf(weights).div(spread.flatten());
    return { loss, slopes, intercept: bias - slopes.matmul(mean).item() };
  };

  // Gradient descent crawls where features are correlated, so Newton's method finishes.
  let [point, steps] = [Array<number>(x.size(0)).fill(0), 0];
  for (const step of descend(objective, point)) {
    yield fitAt(step);
    point = step.point;
    if (++steps > GRADIENT_STEPS) break;
  }
  for (const step of newton(objective, hessian, point)) yield fitAt(step);
}
