import { fitTo, type Cells } from '../../data/cells';
import { meanOf } from '../../data/picture';
import { OWN, ownSources } from '../../data/sources';
import {
  cellsField,
  RANK_FIELD,
  schemaFields,
  sourceField,
  type Field,
  type Pair,
  type Settings,
} from '../../state/fields';

export type LossOptions = Readonly<{
  logInput: boolean;
  full: boolean;
  eps: number;
  reduction: 'none' | 'mean' | 'sum';
}>;

export type CountsSettings = LossOptions & Readonly<{ prediction: number }>;

export type PoissonSettings = CountsSettings &
  Readonly<{ input: Cells; target: Cells; rank: number | null; counts: string; predictions: string; photo: string }>;

export const lossOptions = ({ logInput, full, eps, reduction }: LossOptions): LossOptions => ({
  logInput,
  full,
  eps,
  reduction,
});

export const list = (...data: number[]): Cells => ({ shape: [data.length], data });

/** The most numbers in an editable input or target. */
export const MAX_OPERAND = 256;

/** Keeps a list a list, because [N] and [N, 1] broadcast differently. */
export function fitOperand(cells: Cells): Cells {
  const plane = fitTo(cells, [MAX_OPERAND, MAX_OPERAND]);
  if (plane.data.length > MAX_OPERAND) throw new Error(`This grid holds up to ${MAX_OPERAND} numbers.`);
  return cells.shape.length < 2 ? list(...plane.data) : plane;
}

/** The prediction's slider reaches well to both sides of the visitor's mean count. */
function predictionTrack({ counts, target, logInput }: Settings): Pair {
  const listed = counts === 'numbers' ? (target as Cells).data.filter(Number.isFinite) : [];
  const mean = counts === OWN ? ownSources.value.counts?.contents?.meanCount : meanOf(Float32Array.from(listed));
  if (!(mean !== undefined && mean > 0)) return [-2, 10];
  if (logInput) return [Math.min(-2, Math.floor(Math.log(mean)) - 2), Math.max(2, Math.ceil(Math.log(mean)) + 2)];
  return [0, Number((3 * mean).toPrecision(1))];
}

export function poissonFields(): Field[] {
  return [
    ...schemaFields('PoissonNLLLossOptions', 'poissonNllLoss'),
    {
      name: 'prediction',
      type: 'number',
      default: 0.5,
      step: 0.01,
      track: predictionTrack,
      group: 'Model',
      views: ['counts'],
      help: 'One input for all: a log rate, or a rate if logInput is off.',
    },
    cellsField('input', list(0, 0.5, 1, 1.5, 2), fitOperand),
    cellsField('target', list(0, 1, 4, 2, 7), fitOperand),
    RANK_FIELD,
    sourceField('counts', 'visits', ['numbers', 'photo']),
    { ...sourceField('predictions', 'constant', ['constant', 'numbers']), views: ['counts'] },
    sourceField('photo', 'chelsea'),
  ];
}
