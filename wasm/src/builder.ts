// A builder is an instance of the Embind class of its options struct. The classes made here exist before `init()`, and
// inherit from Embind's once those do.
//
// Finalizers never run inside a synchronous loop, so they cannot free the C++ structs. Instead only the newest builders
// keep theirs. An older one gets a new struct when it is next used, and its settings are replayed.
import { call, receive } from './call.js';
import { OUT_OF_MEMORY, refuse, tagOf, unknownOption, withArticle } from './error.js';
import { offer } from './host.js';
import { Kind, runtime, type EmbindClass, type EmbindObject } from './native.js';
import type { OptionField } from './schema.js';
import { isTensorSnapshot, keysOf, Snapshotter, snapshotters, type Composite, type Snapshot } from './snapshot.js';

const MAX_LIVE_STRUCTS = 256;

interface BuilderType {
  name: string;
  embind: EmbindClass;
  fields: readonly OptionField[];
}

/** Oldest first. */
const liveStructs: EmbindObject[] = [];

function freeOldStructs(): void {
  if (liveStructs.length < MAX_LIVE_STRUCTS) return;
  for (const struct of liveStructs.splice(0, liveStructs.length - MAX_LIVE_STRUCTS / 2)) {
    if (!struct.isDeleted()) struct.delete();
  }
}

class Builder {
  declare $$?: EmbindObject['$$'];
  readonly #type: BuilderType;
  #struct: EmbindObject | undefined;
  #settings = new Map<string, Snapshot>();
  /** They stay on this side, so that a builder holds no tensor in WebAssembly memory. */
  #tensors: Record<string, unknown> = {};
  /** Why it may not be changed. */
  #locked: string | undefined;

  constructor(type: BuilderType) {
    this.#type = type;
  }

  static {
    snapshotters.push((value, taker) => (#type in value ? value.#snapshot(taker) : undefined));
  }

  /** Takes a constructor's arguments: the positional fields, a plain object, or a builder to copy. */
  static fill(builder: Builder, caller: string, args: readonly unknown[]): void {
    const { name, fields } = builder.#type;
    const [first] = args;
    freeOldStructs();
    if (args.length === 1 && typeof first === 'object' && first && #type in first && first.#type === builder.#type) {
      builder.#settings = new Map(first.#settings);
      builder.#tensors = { ...first.#tensors };
      builder.#struct = undefined;
    } else if (args.length === 1 && tagOf(first) === 'Object') {
      for (const key of keysOf(first as object)) {
        const field = fields.find((candidate) => candidate.name === key);
        const known = (): string[] => fields.map((other) => other.name);
        builder.#set(caller, field ?? refuse(caller, unknownOption(key, known())), Reflect.get(first as object, key));
      }
    } else {
      args.forEach((value, index) => {
        const field = fields[index];
        if (field?.positional) builder.#set(caller, field, value);
        else if (value !== undefined)
          refuse(caller, `argument ${index + 1} is not expected; put all the options, by name, in one object`);
      });
    }
    builder.#live(name);
  }

  static lock(builder: Builder, reason: string): void {
    builder.#locked = reason;
  }

  static access(builder: unknown, type: BuilderType, field: OptionField, args: readonly unknown[]): unknown {
    const caller = `${type.name}.${field.name}`;
    if (typeof builder !== 'object' || !builder || !(#type in builder) || builder.#type !== type) {
      refuse(caller, `expected to be called on ${withArticle(type.name)}`);
    }
    freeOldStructs();
    if (args.length === 0) return builder.#tensors[field.name] ?? builder.#callField(caller, field.name, undefined);
    if (builder.#locked) refuse(caller, builder.#locked);
    // `stride(2, 3)` would otherwise drop the 3 in silence.
    if (args.length > 1) refuse(caller, `expected one value, got ${args.length}; put them in an array`);
    builder.#set(caller, field, args[0]);
    return builder;
  }

  #set(caller: string, { name, type }: OptionField, value: unknown): void {
    if (value === undefined) return;
    const taker = new Snapshotter(caller);
    const snapshot = taker.take(value, name);
    if (type === 'tensor' && (value === null || isTensorSnapshot(snapshot))) {
      this.#tensors[name] = value;
      return;
    }
    this.#callField(caller, name, snapshot);
    this.#settings.set(name, snapshot);
  }

  #callField(caller: string, name: string, value: Snapshot): unknown {
    return this.#callOn(this.#live(caller), caller, name, value);
  }

  #callOn(struct: EmbindObject, caller: string, name: string, value: Snapshot): unknown {
    offer(value);
    this.#type.embind.prototype[name]?.call(struct);
    return receive(caller);
  }

  #live(caller: string): EmbindObject {
    if (this.#struct?.isDeleted() === false) return this.#struct;
    const struct = new this.#type.embind();
    if (!struct.$$) refuse(caller, OUT_OF_MEMORY);
    liveStructs.push(struct);
    for (const [name, value] of this.#settings) this.#callOn(struct, caller, name, value);
    this.$$ = struct.$$;
    return (this.#struct = struct);
  }

  #snapshot(taker: Snapshotter): Composite {
    freeOldStructs();
    const snapshot = taker.record(this.#tensors, Object.keys(this.#tensors));
    snapshot.kind = Kind.Builder;
    snapshot.text = withArticle(this.#type.name);
    taker.finishers.push(() => (snapshot.handle = this.#live(taker.caller).$$?.ptr));
    return snapshot;
  }
}

/** Joins an exported class to Embind's, and gives it chaining methods. */
function link(name: string, Class: new () => Builder): BuilderType {
  const prototype = Class.prototype as object;
  const { native } = runtime(name);
  const fields = call<OptionField[]>('options', { name });
  const embind = Reflect.get(native, name) as EmbindClass;
  const type = { name, embind, fields };
  const define = (key: string | symbol, value: unknown): void => {
    Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
  };
  Object.setPrototypeOf(prototype, embind.prototype);
  for (const field of type.fields) {
    const method = function (this: unknown, ...args: unknown[]): unknown {
      return Builder.access(this, type, field, args);
    };
    // Assigning, as in Python, would otherwise hide the method and set nothing.
    Object.defineProperty(prototype, field.name, { get: () => method, set: method, configurable: true });
  }
  const values = (builder: unknown): object =>
    Object.fromEntries(type.fields.map((field) => [field.name, Builder.access(builder, type, field, [])]));
  define(Symbol.toStringTag, name);
  define(Symbol.for('nodejs.util.inspect.custom'), function (this: unknown) {
    return values(this);
  });
  define('toJSON', function (this: unknown) {
    return values(this);
  });
  // Embind's own would share the struct.
  define('clone', function (this: unknown) {
    return buildOptions(Class, name, [this]);
  });
  return type;
}

/** The class that the package exports for the options struct bound as `name`. */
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

/** A module's own builder, from the arguments of the module's constructor. With `locked`, setters give that reason. */
export function buildOptions<T>(Class: new () => T, caller: string, args: readonly unknown[], locked?: string): T {
  runtime(caller);
  const builder = new Class();
  Builder.fill(builder as Builder, caller, args);
  if (locked) Builder.lock(builder as Builder, locked);
  return builder;
}
