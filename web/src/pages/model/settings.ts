import { fitTo, type Cells } from '../../data/cells';
import { OWN } from '../../data/sources';
import { encodeValue, sourceField, type Field, type Pair } from '../../state/fields';
import type { LinkFormat } from '../../state/link';

/** How a photo becomes a model's input. */
export type Preprocessing = Readonly<{
  size: Pair;
  order: 'RGB' | 'BGR';
  range: '0-1' | '0-255';
  mean: Cells | null;
  std: Cells | null;
}>;

export type ModelSettings = Preprocessing &
  Readonly<{
    model: string;
    photo: string;
    normalize: string;
    /** The selected step's place in the graph. Without one, the page chooses. */
    step: number | null;
    channel: number;
    tolerance: number;
  }>;

const list = (...data: number[]): Cells => ({ shape: [data.length], data });

const NORMALIZATIONS = {
  none: { mean: null, std: null },
  ImageNet: { mean: list(0.485, 0.456, 0.406), std: list(0.229, 0.224, 0.225), range: '0-1' },
  CLIP: { mean: list(0.48145466, 0.4578275, 0.40821073), std: list(0.26862954, 0.26130258, 0.27577711), range: '0-1' },
  signed: { mean: list(0.5), std: list(0.5), range: '0-1' },
} as const satisfies Record<string, Partial<Preprocessing>>;

/** `normalize` is only a control: it sets the numbers, and shows which of these they are. */
export const numbersOf = (normalization: string): Partial<Preprocessing> =>
  NORMALIZATIONS[normalization as keyof typeof NORMALIZATIONS];

/** The normalization that these numbers are, if they are one. */
export function normalizationOf(settings: Preprocessing): string {
  const holds = ([name, value]: [string, Cells | string | null]): boolean =>
    encodeValue(value) === encodeValue(settings[name as keyof Preprocessing]);
  return Object.entries(NORMALIZATIONS).find(([, numbers]) => Object.entries(numbers).every(holds))?.[0] ?? '';
}

export const PHOTO_GROUP = 'From photo to input';

const choice = (name: string, choices: readonly string[], help: string): Field => ({
  name,
  type: 'choice',
  default: choices[0] ?? null,
  choices,
  help,
  group: PHOTO_GROUP,
});

const perChannel = (name: string, help: string): Field => ({
  name,
  type: 'tensor',
  default: null,
  nullable: true,
  fit: (cells) => fitTo(cells, [4]),
  help,
  group: PHOTO_GROUP,
});

const FIELDS: readonly Field[] = [
  {
    name: 'size',
    type: 'pair',
    default: [224, 224],
    bounds: [1, 2048],
    increment: 32,
    group: PHOTO_GROUP,
    help: 'Height and width. The whole photo is resized, bilinearly and with antialiasing. Many networks, the text detector too, need multiples of 32.',
  },
  choice('order', ['RGB', 'BGR'], 'Models that were trained with OpenCV take blue first.'),
  choice('range', ['0-1', '0-255'], 'The values of black and white.'),
  choice('normalize', Object.keys(NORMALIZATIONS), 'The usual means and deviations. “signed” gives −1 to 1.'),
  perChannel('mean', 'Subtracted next: one value, or one for each channel in the model’s order.'),
  perChannel('std', 'Divides last.'),
  {
    name: 'tolerance',
    type: 'number',
    default: 0.001,
    bounds: [0, 1],
    group: 'Comparison',
    help: 'The largest difference that passes, as a share of the recorded result’s largest size.',
  },
  { name: 'model', type: 'choice', default: 'text-detector', choices: ['text-detector', 'page-finder', OWN] },
  { name: 'step', type: 'integer', default: null, nullable: true, bounds: [0, Infinity] },
  { name: 'channel', type: 'integer', default: 0, bounds: [0, Infinity] },
  sourceField('photo', 'page'),
];

export const FORMAT: LinkFormat<ModelSettings> = {
  fields: FIELDS.map((field) => ({ ...field, shared: true })),
  views: [{ id: 'photo' }],
  presets: [
    {
      id: 'text-detector',
      label: 'Text detector',
      question: 'Why does my model give this?',
      answer: 'Select a step of this published detector to see its numbers, or drop your own ONNX file on the page.',
      holdsFor: ['step', 'channel', 'tolerance', 'size'],
      settings: { size: [288, 384], order: 'BGR', ...NORMALIZATIONS.ImageNet },
    },
    {
      id: 'page-finder',
      label: 'Spatial transformer',
      question: 'Where does a spatial transformer look?',
      answer: 'Its last step’s grid is drawn over the input. This one finds a bright sheet, and samples that alone.',
      holdsFor: ['step', 'channel', 'tolerance'],
      needsItsPhoto: true,
      settings: { model: 'page-finder', size: [192, 256] },
    },
  ],
};

/** These make sense only together, so they stay or go as one. */
const COLOURS = ['order', 'range', 'mean', 'std'] as const;

const defaultsOf = (names: readonly string[]): Partial<Preprocessing> =>
  Object.fromEntries(FIELDS.filter(({ name }) => names.includes(name)).map((field) => [field.name, field.default]));

const differing = (names: readonly (keyof Preprocessing)[], a: Partial<Preprocessing>, b: Partial<Preprocessing>) =>
  names.filter((name) => encodeValue(a[name] ?? null) !== encodeValue(b[name] ?? null));

/** A sample's preprocessing is no guess at that of another model. What the visitor has set up stays. */
export function withoutSample(current: Preprocessing, sample: Partial<Preprocessing>): Partial<Preprocessing> {
  const whole = { ...defaultsOf(COLOURS), ...sample };
  const untouched = [['size'] as const, COLOURS].filter((names) => differing(names, current, whole).length === 0);
  return defaultsOf(untouched.flat());
}

/** For a model that takes bytes after one that does not, or the other way round. */
export const levelsFor = (takesBytes: boolean): Partial<Preprocessing> =>
  takesBytes ? { range: '0-255', ...NORMALIZATIONS.none } : { range: '0-1' };

/** Tells the visitor what the page has changed by itself. */
export function describeChanges(before: Preprocessing, after: Preprocessing): string {
  const changes = differing(['size', ...COLOURS], before, after).map(
    (name) => `${name} to ${name === 'size' ? after.size.join(' × ') : encodeValue(after[name])}`,
  );
  return changes.length > 0 ? `Check its preprocessing: the page has set ${changes.join(', ')}.` : '';
}
