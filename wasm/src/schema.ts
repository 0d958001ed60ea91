import { call } from './call.js';

/** One option, as its C++ struct declares it. */
export interface OptionField {
  /** The key in a plain object, and the builder's method. */
  readonly name: string;
  /** The setter in C++. */
  readonly cppName: string;
  /**
   * A `pair` is one integer or `[height, width]`; in an `optionalPair` a side may be `null`, and in a `numberPair` a
   * fraction. A `shape` is an array of integers, and `numbers` one of any numbers.
   */
  readonly type:
    | 'boolean'
    | 'integer'
    | 'number'
    | 'pair'
    | 'optionalPair'
    | 'numberPair'
    | 'shape'
    | 'numbers'
    | 'choice'
    | 'tensor';
  /** Whether `null` may stand for "none". */
  readonly nullable: boolean;
  readonly required: boolean;
  /** Whether the builder's constructor takes it, in this order. */
  readonly positional: boolean;
  /** `null` if there is none. */
  readonly default: boolean | number | string | readonly (number | null)[] | null;
  /** For a `choice`: each value, and its constant in C++. */
  readonly choices?: readonly { readonly name: string; readonly cppName: string }[];
  readonly help: string;
}

/** @internal An options class. `builder` differs from `name` where the name is an alias. */
export interface OptionsClass {
  name: string;
  builder: string;
  fields: OptionField[];
}

type NativeField = Omit<OptionField, 'choices'> & { choices?: string[] };

function constantOf(choice: string): string {
  return `k${choice.replace(/^uint/, 'uInt').replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase())}`;
}

/** @internal */
export function optionsClasses(): OptionsClass[] {
  return call<(Omit<OptionsClass, 'fields'> & { fields: NativeField[] })[]>('schema', {}).map((entry) => ({
    ...entry,
    fields: entry.fields.map(({ choices, ...field }) =>
      choices ? { ...field, choices: choices.map((name) => ({ name, cppName: constantOf(name) })) } : field,
    ),
  }));
}
