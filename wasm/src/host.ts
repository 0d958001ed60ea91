// What C++ asks of JavaScript (wasm/bindings/host.h). None of it throws, or runs code of the user's.
import { ARRAYS, copyData, DTYPES, lengthOf, type DType } from './dtype.js';
import { OUT_OF_MEMORY, unknownOption } from './error.js';
import { countOf, type PlainTensor } from './input.js';
import { heapTo, Kind, runtime } from './native.js';
import { Block } from './resident.js';
import { describeSnapshot, type Composite, type Snapshot } from './snapshot.js';
import { Tensor } from './tensor.js';

/** A failure, which C++ sends rather than throws. */
export class Refusal {
  constructor(readonly reason: string) {}
}

/** The running call: the values that C++ has asked about or made, each at its id; its new tensors; and its result. */
let values: unknown[] = [];
let made: Tensor[] = [];
let reply: unknown;

/** Gives `value` the id 0 for the next call into C++, which will add its tensors to `results`. */
export function offer(value: Snapshot, results: Tensor[] = []): void {
  values = [value];
  made = results;
  reply = undefined;
}

/** What C++ has sent since `offer`. */
export const lastReply = (): unknown => reply;

const idOf = (value: unknown): number => values.push(value) - 1;
const dtypeAt = (index: number): DType => DTYPES[index] ?? 'uint8';

function membersOf(id: number): readonly Snapshot[] {
  const value = values[id] as Composite | PlainTensor;
  return (value.kind === Kind.PlainTensor ? value.shape : value.items) ?? [];
}

// An address from 2 GiB on arrives as a negative number, hence each `>>> 0`.
function text(at: number, length: number): string {
  const address = at >>> 0;
  // Copied first, as a decoder refuses shared memory.
  const bytes = heapTo(address + length).bytes.slice(address, address + length);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

export const host = {
  kind(id: number): Kind {
    const value = values[id] as Snapshot;
    if (typeof value === 'object') return value ? value.kind : Kind.Null;
    if (typeof value === 'number') return Kind.Number;
    if (typeof value === 'string') return Kind.String;
    return value === undefined ? Kind.Undefined : Kind.Boolean;
  },

  /** A number or a boolean itself; a plain tensor's dtype; the address of any other's C++ object, or 0 if it is gone. */
  number(id: number): number {
    const value = values[id] as Snapshot;
    if (typeof value !== 'object' || !value) return Number(value);
    return value.kind === Kind.PlainTensor ? value.dtype : (value.handle ?? 0);
  },

  size: (id: number): number => membersOf(id).length,
  member: (id: number, index: number): number => idOf(membersOf(id)[index]),
  key: (id: number, index: number): number => idOf((values[id] as Composite).keys?.[index]),

  equals(id: number, from: number, length: number): boolean {
    const address = from >>> 0;
    const value = values[id];
    if (typeof value !== 'string' || value.length !== length) return false;
    const { bytes } = heapTo(address + length);
    for (let at = 0; at < length; at++) if (bytes[address + at] !== value.charCodeAt(at)) return false;
    return true;
  },

  /** Fails if the user's code has since detached or resized the array. */
  copyElements(id: number, to: number): boolean {
    const address = to >>> 0;
    const { data, dtype, count } = values[id] as PlainTensor;
    if (lengthOf(data) !== count) return false;
    const Elements = ARRAYS[dtypeAt(dtype)];
    copyData(new Elements(heapTo(address + count * Elements.BYTES_PER_ELEMENT).buffer, address, count), data);
    return true;
  },

  /** Gives a string's length in UTF-8, and writes it if there is room. */
  encode(id: number, to: number, capacity: number): number {
    const address = to >>> 0;
    const encoded = new TextEncoder().encode(values[id] as string);
    if (encoded.length <= capacity) heapTo(address + capacity).bytes.set(encoded, address);
    return encoded.length;
  },

  describe: (id: number): number => idOf(describeSnapshot(values[id] as Snapshot)),

  /** The message for a key that is none of the names at `address`, which have a space before each. */
  unknownOption: (id: number, address: number, length: number): number =>
    idOf(unknownOption(values[id] as string, text(address, length).split(' ').slice(1))),

  make(kind: Kind, number: number): number {
    if (kind === Kind.Number) return idOf(number);
    if (kind === Kind.Boolean) return idOf(number !== 0);
    if (kind === Kind.List) return idOf([]);
    if (kind === Kind.Record) return idOf({});
    return idOf(kind === Kind.Null ? null : undefined);
  },

  text: (address: number, length: number): number => idOf(text(address, length)),

  /** As `text`, for one that never changes. Decoding a result's keys anew would cost more than a small operator. */
  literal(address: number, length: number): number {
    const { literals } = runtime();
    if (!literals.has(address)) literals.set(address, text(address, length));
    return idOf(literals.get(address));
  },

  adopt(handle: number, address: number, dtype: number, sizes: number, rank: number): number {
    const { words } = heapTo((sizes >>> 0) + 8 * rank);
    const shape: number[] = [];
    for (let at = sizes >>> 2; shape.length < rank; at += 2) {
      shape.push((words[at] ?? 0) + (words[at + 1] ?? 0) * 2 ** 32);
    }
    const result = new Tensor(new Block(handle >>> 0, address >>> 0, dtypeAt(dtype), countOf(shape)), shape);
    made.push(result);
    return idOf(result);
  },

  set(id: number, keyId: number, memberId: number): void {
    (values[id] as Record<string, unknown>)[values[keyId] as string] = values[memberId];
  },

  reply(id: number): void {
    reply = values[id];
  },

  /** No reason means that there was no memory for one. */
  refuse(address: number, length: number): void {
    reply = new Refusal(length ? text(address, length) : OUT_OF_MEMORY);
  },
};
