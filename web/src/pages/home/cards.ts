import type { ComparisonJob } from '../../app/photo-view';
import type { Field, OptionalPair, Settings } from '../../state/fields';
import type { LinkFormat } from '../../state/link';
import { onBothTabs, poolFields, type PoolSettings } from '../adaptive-max-pool/settings';
import { convFields } from '../conv-transpose/fields';
import type { UpsampleSettings } from '../conv-transpose/settings';
import { gridSampleFields } from '../grid-sample/fields';
import type { WarpSettings } from '../grid-sample/settings';
import { poissonFields, type CountsSettings } from '../poisson-loss/settings';
import { concatFields, type RangeSettings } from '../quantized-concat/settings';

export type HomeSettings = WarpSettings &
  UpsampleSettings &
  CountsSettings &
  RangeSettings &
  Pick<PoolSettings, 'photoSize' | 'photo'>;

export interface OperatorSummary {
  readonly path: string;
  readonly title: string;
  readonly about: string;
  readonly job: ComparisonJob<HomeSettings>;
  readonly fields: () => Field[];
  /** The controls that are always shown. */
  readonly main: readonly string[];
  /** Those under "More options". */
  readonly more: readonly string[];
  /** Fields that its job needs, with no control here. */
  readonly fixed?: readonly string[];
  /** What else its page needs, to show these changes. */
  readonly opensWith?: (changes: Settings) => Settings;
}

export const OPERATORS: readonly OperatorSummary[] = [
  {
    path: 'grid-sample',
    title: 'Grid sampling',
    about: 'Reads the photo at any points: turns, lenses, flow.',
    job: 'warpPhoto',
    fields: gridSampleFields,
    main: ['rotate'],
    more: ['mode', 'paddingMode', 'alignCorners', 'zoom', 'swirl'],
    fixed: ['gridAlignCorners', 'shiftX', 'shiftY', 'keepAspect', 'lens', 'flow'],
  },
  {
    path: 'conv-transpose',
    title: 'Transposed convolution',
    about: 'Enlarges by stamping. Uneven overlaps leave a grid.',
    job: 'upsamplePhoto',
    fields: convFields,
    main: ['kernelSize'],
    more: ['stride', 'padding', 'outputPadding', 'dilation'],
    fixed: ['weight'],
  },
  {
    path: 'adaptive-max-pool',
    title: 'Adaptive max pooling',
    about: 'Shrinks to any size, keeping each window’s maximum.',
    job: 'poolPhoto',
    fields: poolFields,
    main: ['photoSize'],
    more: [],
    opensWith: ({ photoSize }) => (photoSize ? onBothTabs(photoSize as OptionalPair) : {}),
  },
  {
    path: 'poisson-loss',
    title: 'Poisson loss',
    about: 'Scores a prediction against the red channel’s counts.',
    job: 'scorePhoto',
    fields: poissonFields,
    main: ['prediction'],
    more: ['logInput', 'full', 'eps', 'reduction'],
    opensWith: () => ({ view: 'counts', counts: 'photo', predictions: 'constant' }),
  },
  {
    path: 'quantized-concat',
    title: 'Quantized concatenation',
    about: 'Joins 8-bit tensors. A wider partner costs levels.',
    job: 'concatPhoto',
    fields: concatFields,
    main: ['secondMax'],
    more: ['firstMin', 'firstMax', 'secondMin', 'dtype'],
  },
];

export const namesOf = ({ main, more, fixed = [] }: OperatorSummary): string[] => [...main, ...more, ...fixed];

export function homeFormat(photo: Field): LinkFormat<HomeSettings> {
  const fields = OPERATORS.flatMap((operator) =>
    operator.fields().filter(({ name }) => namesOf(operator).includes(name)),
  );
  const settings: Partial<HomeSettings> = {
    rotate: 20,
    keepAspect: true,
    paddingMode: 'reflection',
    stride: [2, 2],
    padding: [1, 1],
    photoSize: [24, 36],
    prediction: 1.5,
    secondMax: 51,
  };
  return {
    fields: [...fields, photo],
    views: [{ id: 'photo' }],
    presets: [{ id: 'tour', label: '', question: '', answer: '', settings }],
  };
}
