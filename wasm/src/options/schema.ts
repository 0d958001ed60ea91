import { ownArguments } from '../arguments.js';
import { exchange } from '../call/call.js';
import { camelCase } from '../error.js';
import type { OptionsClassName } from '../generated/names.js';
import { runtime } from '../native.js';
import { type OperatorInfo, type TypeInfo } from './catalog.js';

/** One option, as its C++ struct declares it. */
export interface OptionField {
  /** The key in a plain object, and the builder's method. */
  readonly name: string;
  /** The setter in C++. */
  readonly cppName: string;
  /**
   * A `pair` is one integer or `[height, width]`; in an `optionalPair` a side may be `null`, and in a `numberPair` a
   * fraction. A `shape` is an array of integers, `integers` that or one alone, and `numbers` an array of any numbers.
   */
  readonly type:
    | 'boolean'
    | 'integer'
    | 'number'
    | 'pair'
    | 'optionalPair'
    | 'numberPair'
    | 'shape'
    | 'integers'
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

const FIELD_TYPES: Partial<Record<string, OptionField['type']>> = {
  scalar: 'number',
  padding: 'pair',
  list: 'numbers',
};

function constantOf(choice: string): string {
  return `k${choice.replace(/^uint/, 'uInt').replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase())}`;
}

/** @internal */
export function optionFields({ fields = [], positional = 0, required = 0 }: TypeInfo): OptionField[] {
  return fields.map((field, index) => {
    const isOptional = field.type.kind === 'optional';
    const type = (isOptional && field.type.item) || field.type;
    const kind = type.kind;
    return {
      name: camelCase(field.name),
      cppName: field.name,
      type: FIELD_TYPES[kind] ?? (kind as OptionField['type']),
      nullable: isOptional || kind === 'tensor',
      required: index < required,
      positional: index < positional,
      default: index < required ? null : field.default,
      help: field.help,
      ...(type.choices && { choices: type.choices.map((name) => ({ name, cppName: constantOf(name) })) }),
    };
  });
}

/** @internal */
export function listOperators(): OperatorInfo[] {
  return exchange('schema', undefined, runtime('schema').native._list_operators) as OperatorInfo[];
}

/** The fields of every options class, with their types, defaults and help: enough to build a form from. */
export function schema(...extra: []): Record<OptionsClassName, readonly OptionField[]> {
  ownArguments('schema', {}, extra);
  const classes: Record<string, readonly OptionField[]> = {};
  for (const type of listOperators().flatMap(({ types }) => types)) {
    for (const name of [type.name, type.alias]) if (name && type.fields?.length) classes[name] = optionFields(type);
  }
  return classes;
}
