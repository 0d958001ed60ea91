import { fitToPlane, type Cells } from '../../data/cells';
import { cellsField, schemaFields, slider, sourceField, type Field } from '../../state/fields';

export type LossOptions = Readonly<{
  logInput: boolean;
  full: boolean;
  eps: number;
  reduction: 'none' | 'mean' | 'sum';
}>;

export type CountsSettings = LossOptions & Readonly<{ prediction: number }>;

export type PoissonSettings = CountsSettings & Readonly<{ input: Cells; target: Cells; counts: string }>;

export const lossOptions = ({ logInput, full, eps, reduction }: LossOptions): LossOptions => ({
  logInput,
  full,
  eps,
  reduction,
});

export const list = (...data: number[]): Cells => ({ shape: [data.length], data });

/** Keeps a list a list, because [N] and [N, 1] broadcast differently. */
export function fitOperand(cells: Cells): Cells {
  const plane = fitToPlane(cells);
  return cells.shape.length < 2 ? list(...plane.data) : plane;
}

export function poissonFields(): Field[] {
  return [
    ...schemaFields('PoissonNLLLossOptions', 'poissonNllLoss'),
    slider('prediction', 0.5, [-2, 10], 0.01, {
      group: 'Model',
      views: ['counts'],
      help: 'One input for all: a log rate, or a rate if logInput is off.',
    }),
    cellsField('input', list(0, 0.5, 1, 1.5, 2), fitOperand),
    cellsField('target', list(0, 1, 4, 2, 7), fitOperand),
    sourceField('counts', 'visits'),
  ];
}
