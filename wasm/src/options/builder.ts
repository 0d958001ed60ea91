// A builder is an instance of Embind's `OptionsBuilder`, whose C++ side checks and reads its fields. The classes made
// here exist before `init()`, and inherit from Embind's once that does.
//
// The settings stay on this side. Finalizers never run inside a synchronous loop, so they could not free a C++ struct.
import { refuseUnknownProperties } from '../arguments.js';
import { exchange } from '../call/call.js';
import {
  isTensorSnapshot,
  keysOf,
  Snapshotter,
  snapshotters,
  type Composite,
  type Snapshot,
} from '../call/snapshot.js';
import { refuse, tagOf, unknownOption, withArticle } from '../error.js';
import { Kind, runtime, type EmbindBuilder } from '../native.js';
import { tracer } from '../tracer.js';
import type { TypeInfo } from './catalog.js';
import { optionFields, type OptionField } from './schema.js';

interface BuilderType {
  name: string;
  /** Of the struct's type in C++. */
  address: number;
  fields: readonly OptionField[];
}

function newEmbindObject(caller: string, name: string): EmbindBuilder {
  let made: EmbindBuilder | undefined;
  exchange(caller, name, () => (made = runtime(caller).native.OptionsBuilder.named()));
  return made as EmbindBuilder;
}

/** Embind's constructors cannot be extended, so this one gives its subclass an object that Embind has made. */
class EmbindObject {
  declare readonly field: EmbindBuilder['field'];

  constructor(made: EmbindBuilder) {
    return Object.setPrototypeOf(made, new.target.prototype) as EmbindObject;
  }

  /** The C++ object serves every builder of its class. */
  delete(): void {
    // Nothing is the builder's own to free.
  }
}

class Builder extends EmbindObject {
  /** Spreading a builder gives this key, which is refused, rather than no options at all. */
  readonly builder = true;
  readonly #type: BuilderType;
  #settings = new Map<string, Snapshot>();
  /** As they were given, so that a builder holds no tensor in WebAssembly memory. */
  #tensors: Record<string, unknown> = {};
  #changes = 0;
  /** Why it may not be changed. */
  #locked: string | undefined;

  constructor(type: BuilderType) {
    super(newEmbindObject(type.name, type.name));
    this.#type = type;
  }

  static {
    snapshotters.push((value, taker) => (#type in value ? value.#snapshot(taker) : undefined));
  }

  /** Takes a constructor's arguments: a builder to copy, or the positional fields and then a plain object. */
  static fill(builder: Builder, caller: string, args: readonly unknown[]): void {
    const { fields } = builder.#type;
    const [first] = args;
    if (args.length === 1 && typeof first === 'object' && first && #type in first && first.#type === builder.#type) {
      builder.#settings = new Map(first.#settings);
      builder.#tensors = { ...first.#tensors };
      return;
    }
    const last = args.findLastIndex((value) => value !== undefined);
    args.forEach((value, index) => {
      const field = fields[index];
      if (index === last && tagOf(value) === 'Object') builder.#setNamed(caller, value as object, index);
      else if (field?.positional) builder.#set(caller, field, value);
      else if (value !== undefined)
        refuse(caller, `argument ${index + 1} is not expected; put all the options, by name, in one object`);
    });
  }

  static tensorsOf(value: object): unknown[] {
    return #type in value ? Object.values(value.#tensors) : [];
  }

  static namesOf(builder: Builder): string[] {
    return builder.#type.fields.map((field) => field.name);
  }

  static lock(builder: Builder, reason: string): void {
    builder.#locked = reason;
  }

  static access(builder: unknown, type: BuilderType, field: OptionField, args: readonly unknown[]): unknown {
    const caller = `${type.name}.${field.name}`;
    if (typeof builder !== 'object' || !builder || !(#type in builder) || builder.#type !== type) {
      refuse(caller, `expected to be called on ${withArticle(type.name)}`);
    }
    if (args.length === 0) {
      // A list is a copy, so a write to it must fail rather than vanish.
      return (
        builder.#tensors[field.name] ?? Object.freeze(builder.#check(caller, field, builder.#settings.get(field.name)))
      );
    }
    if (builder.#locked) refuse(caller, builder.#locked);
    // `stride(2, 3)` would otherwise drop the 3 in silence.
    if (args.length > 1) refuse(caller, `expected one value, got ${args.length}; put them in an array`);
    builder.#set(caller, field, args[0]);
    return builder;
  }

  /** The first `given` fields have come in order. */
  #setNamed(caller: string, options: object, given: number): void {
    const { fields } = this.#type;
    for (const key of keysOf(options)) {
      const index = fields.findIndex(({ name }) => name === key);
      const field = fields[index] ?? refuse(caller, unknownOption(key, Builder.namesOf(this)));
      if (index < given && this.#settings.has(key)) refuse(caller, `expected ${key} once, got it in order and by name`);
      this.#set(caller, field, Reflect.get(options, key));
    }
  }

  #set(caller: string, field: OptionField, value: unknown): void {
    if (value === undefined) return;
    this.#changes++;
    const [snapshot] = new Snapshotter(caller).record({ [field.name]: value }, [field.name], 1).items ?? [];
    if (field.type === 'tensor' && (value === null || isTensorSnapshot(snapshot))) {
      this.#tensors[field.name] = value;
      return;
    }
    this.#check(caller, field, snapshot);
    this.#settings.set(field.name, snapshot);
  }

  /** What the field holds once it has been set to `value`, which C++ may refuse. */
  #check(caller: string, field: OptionField, value: Snapshot): unknown {
    return exchange(caller, { kind: Kind.Record, keys: [field.name], items: [value] }, () => {
      this.field(this.#type.fields.indexOf(field));
    });
  }

  #snapshot(taker: Snapshotter): Composite {
    tracer()?.watch(this, () => this.#changes);
    const { keys = [], items = [] } = taker.record(this.#tensors, Object.keys(this.#tensors), 1);
    return {
      kind: Kind.Builder,
      keys: [...this.#settings.keys(), ...keys],
      items: [...this.#settings.values(), ...items],
      text: withArticle(this.#type.name),
      handle: this.#type.address,
    };
  }
}

/** Joins an exported class to Embind's, and gives it chaining methods. */
function link(name: string, Class: new () => Builder): BuilderType {
  const prototype = Class.prototype as object;
  Object.setPrototypeOf(EmbindObject.prototype, runtime(name).native.OptionsBuilder.prototype);
  const sample = newEmbindObject(name, name);
  const described = exchange(name, undefined, () => {
    sample.describe();
  });
  const type = { name, address: sample.address(), fields: optionFields(described as TypeInfo) };
  const define = (key: string | symbol, value: unknown): void => {
    Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
  };
  refuseUnknownProperties(
    prototype,
    name,
    type.fields.map((field) => field.name),
  );
  for (const field of type.fields) {
    const method = function (this: unknown, ...args: unknown[]): unknown {
      return Builder.access(this, type, field, args);
    };
    // Assigning, as in Python, would otherwise hide the method and set nothing.
    Object.defineProperty(prototype, field.name, { get: () => method, set: method, configurable: true });
  }
  const values = function (this: unknown): object {
    const entries = type.fields.map((field) => [field.name, Builder.access(this, type, field, [])] as const);
    return Object.fromEntries(entries.filter(([key, value]) => key !== 'out' || value !== null));
  };
  define(Symbol.toStringTag, name);
  define(Symbol.for('nodejs.util.inspect.custom'), values);
  define('toJSON', values);
  // Embind's own would leave the settings behind.
  define('clone', function (this: unknown) {
    return buildOptions(Class, name, [this]);
  });
  return type;
}

/** The class that the package exports for the options struct that C++ calls `name`. */
export function builderClass(name: string): unknown {
  let type: BuilderType | undefined;
  class Exported extends Builder {
    constructor(...args: unknown[]) {
      super((type ??= link(name, Exported)));
      Builder.fill(this, name, args);
    }
  }
  return Object.defineProperty(Exported, 'name', { value: name });
}

/** The tensors among the options of `value`, if it is a builder. */
export const tensorsOfBuilder = (value: object): unknown[] => Builder.tensorsOf(value);

export const optionNames = (builder: object): string[] => Builder.namesOf(builder as Builder);

/** A module's own builder, from the arguments of the module's constructor. With `locked`, setters give that reason. */
export function buildOptions<T>(Class: new () => T, caller: string, args: readonly unknown[], locked?: string): T {
  runtime(caller);
  const builder = new Class();
  Builder.fill(builder as Builder, caller, args);
  if (locked) Builder.lock(builder as Builder, locked);
  return builder;
}
