import { schema, type OptionField } from 'kernlet';
import { countOf, type Cells } from '../data/cells';
import { formatNumber } from '../data/format';
import { parseNumber } from '../data/parse-numbers';
import { OWN, SAMPLES, type SourceKind } from '../data/sources';

export type Pair = readonly [number, number];
export type OptionalPair = readonly [number | null, number | null];
export type Value = boolean | number | string | null | readonly (number | null)[] | Cells;

/** Everything a page's result depends on, by field name. */
export type Settings = Readonly<Record<string, Value>>;

/** One setting. It gives a control and a parameter of the link. The library's own come from its schema. */
export interface Field {
  readonly name: string;
  readonly type: OptionField['type'];
  readonly default: Value;
  /** Shown under the control. A field without it has no control in the options panel. */
  readonly help?: string;
  readonly label?: string;
  /** The heading it stands under. */
  readonly group?: string;
  readonly nullable?: boolean;
  readonly choices?: readonly string[];
  /** What the page can draw. The library's own rules are left to the library. */
  readonly bounds?: Pair;
  /** What the buttons and arrow keys add to a whole number, if not 1. */
  readonly increment?: number;
  /** Makes a number a slider across its bounds. */
  readonly step?: number;
  /** A slider's ends, if they follow the data and are no limit. */
  readonly track?: (settings: Settings) => Pair;
  /** The ids of the views that use it, if not all do. */
  readonly views?: readonly string[];
  /** Whether both sides of a comparison have the same value. */
  readonly shared?: boolean;
  /** The kind of source in which it chooses. It stays while the visitor's own file does. */
  readonly choiceIn?: SourceKind;
  /** Whether the call gets this tensor cropped or extended to the sizes of other fields. */
  readonly sizedByOptions?: boolean;
  /** Gives a tensor the form that the page needs, or throws. */
  readonly fit?: (cells: Cells) => Cells;
}

export const usedIn = (view: string, { views }: Field): boolean => views?.includes(view) ?? true;

export type OptionsClass = keyof ReturnType<typeof schema>;

// Each call of `schema` reads all of it from the library again.
let classes: ReturnType<typeof schema> | undefined;

export function optionsOf(className: OptionsClass): readonly OptionField[] {
  // `out` says where a result goes, which is nothing for a visitor to choose.
  return (classes ??= schema())[className].filter(({ name }) => name !== 'out');
}

const SMALL_INTEGERS: Pair = [-64, 64];

/** A field for each option of `className`, with the page's `changes` by option name. */
export function schemaFields(
  className: OptionsClass,
  group: string,
  changes: Readonly<Record<string, Partial<Field>>> = {},
): Field[] {
  return optionsOf(className).map(({ name, type, nullable, help, choices, default: initial }) => ({
    name,
    type,
    nullable,
    help,
    group,
    default: initial,
    ...(choices && { choices: choices.map((choice) => choice.name) }),
    ...(type !== 'number' && { bounds: SMALL_INTEGERS }),
    ...changes[name],
  }));
}

export function schemaField(className: OptionsClass, name: string, change: Partial<Field>): Field {
  const field = schemaFields(className, '').find((candidate) => candidate.name === name);
  if (!field) throw new Error(`${className} has no option ${name}.`);
  return { ...field, ...change };
}

/** The entries of `settings` that are options of `className`, to pass to the library. */
export function pickOptions<S extends Settings, Key extends keyof S = keyof S>(
  className: OptionsClass,
  settings: S,
): Pick<S, Key> {
  const names = optionsOf(className).map(({ name }) => name);
  return Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name))) as Pick<S, Key>;
}

export function slider(name: string, initial: number, bounds: Pair, step: number, rest: Partial<Field>): Field {
  return { name, type: 'number', default: initial, bounds, step, ...rest };
}

/** Numbers that are edited in a grid of their own. */
export function cellsField(name: string, initial: Cells | null, fit: (cells: Cells) => Cells): Field {
  return { name, type: 'tensor', default: initial, nullable: initial === null, shared: true, fit };
}

/** The rank of the array that the visitor gave, which saved results keep. A grid of numbers has a rank of its own. */
export const RANK_FIELD: Field = {
  name: 'rank',
  type: 'integer',
  default: null,
  nullable: true,
  bounds: [0, 16],
  shared: true,
};

/** The output cell that a link opens on, as a flat index. */
export const CELL_FIELD: Field = { ...RANK_FIELD, name: 'cell', bounds: [0, 4096] };

/** Which photo or data set is used. The field, and the view that shows it, have the kind's name. */
export function sourceField(kind: SourceKind, initial: string, further: readonly string[] = []): Field {
  const choices = [...Object.keys(SAMPLES[kind]), OWN, ...further];
  return { name: kind, type: 'choice', default: initial, choices, shared: true, views: [kind] };
}

const NONE = 'none';
const encodeNumber = (value: number | null): string =>
  value === null ? NONE : String(value).replace('Infinity', 'inf').replace('NaN', 'nan').replace('e+', 'e');

export function encodeValue(value: Value): string {
  if (value === null || typeof value === 'number') return encodeNumber(value);
  if (typeof value !== 'object') return String(value);
  if ('shape' in value) return `${value.shape.join('x')}:${value.data.map(encodeNumber).join(',')}`;
  return value.map(encodeNumber).join(',');
}

/** Reads one number of `field`, typed or from a link. */
export function decodeNumber(field: Field, text: string): number {
  const value = parseNumber(text);
  if (value === undefined || !Number.isFinite(value)) throw new Error('Expected a finite number.');
  if (field.type !== 'number' && !Number.isInteger(value)) throw new Error('Expected a whole number.');
  const [low, high] = field.bounds ?? [-Infinity, Infinity];
  if (value >= low && value <= high) return value;
  throw new Error(`This page draws values from ${formatNumber(low)} to ${formatNumber(high)}.`);
}

function decodeCells(field: Field, text: string): Cells {
  const [, sizes, numbers] = /^(\d+(?:x\d+){0,3})?:(.+)$/.exec(text) ?? [];
  const shape = sizes?.split('x').map(Number) ?? [];
  const data = numbers?.split(',').map(parseNumber) ?? [];
  if (data.length !== countOf(shape) || !data.every((value) => value !== undefined)) {
    throw new Error('Expected a shape and as many numbers, such as 1x2:5,7.');
  }
  return field.fit?.({ shape, data }) ?? { shape, data };
}

export function decodeValue(field: Field, text: string): Value {
  if (text === NONE && field.nullable) return null;
  switch (field.type) {
    case 'boolean':
      if (text !== 'true' && text !== 'false') throw new Error('Expected true or false.');
      return text === 'true';
    case 'choice':
      if (!field.choices?.includes(text)) throw new Error(`Expected one of ${field.choices?.join(', ') ?? ''}.`);
      return text;
    case 'integer':
    case 'number':
      return decodeNumber(field, text);
    case 'tensor':
      return decodeCells(field, text);
    default: {
      const optional = field.type === 'optionalPair';
      const sides = text.split(',').map((side) => (optional && side === NONE ? null : decodeNumber(field, side)));
      if (field.type !== 'shape' && sides.length === 1) return [...sides, ...sides];
      if (field.type !== 'shape' && sides.length !== 2) throw new Error('Expected a height and a width.');
      return sides;
    }
  }
}
