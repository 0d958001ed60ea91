// What C++ asks of JavaScript (wasm/bindings/host.h). None of it throws, or runs code of the user's.
import {
  ARRAYS,
  copyData,
  DTYPES,
  dtypeOfData,
  lengthOf,
  overlap,
  viewOf,
  type DType,
  type TensorData,
} from '../tensor/dtype.js';
import { camelCase, OUT_OF_MEMORY, unknownOption } from '../error.js';
import { countOf, type PlainTensor } from '../tensor/input.js';
import { heapTo, Kind, runtime } from '../native.js';
import { Block } from '../tensor/block.js';
import { describeSnapshot, type Composite, type Snapshot } from './snapshot.js';
import { Checked, Tensor } from '../tensor/tensor.js';

/** A failure, which C++ sends rather than throws. */
export class Refusal {
  constructor(readonly reason: string) {}
}

/** The running call: the values that C++ has asked about or made, each at its id; its resident results; its `out`; and its reply. */
let values: unknown[] = [];
let made: Tensor[] = [];
let out: object | undefined;
let reply: unknown;

/** Gives `value` the id 0 for the next call into C++, which will add the tensors that it keeps to `results`. */
export function offer(value: Snapshot, results: Tensor[] = [], given?: object): void {
  out = given;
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

/** A text that never changes. Decoding a key anew would cost more than a small operator. */
function literal(address: number, length: number): string {
  const { literals } = runtime();
  let known = literals.get(address);
  if (known === undefined) literals.set(address, (known = camelCase(text(address, length))));
  return known;
}

function shapeAt(sizes: number, rank: number): number[] {
  const { words } = heapTo((sizes >>> 0) + 8 * rank);
  const shape: number[] = [];
  for (let at = sizes >>> 2; shape.length < rank; at += 2)
    shape.push((words[at] ?? 0) + (words[at + 1] ?? 0) * 2 ** 32);
  return shape;
}

function elementsAt(at: number, dtype: DType, count: number): TensorData {
  const address = at >>> 0;
  const Elements = ARRAYS[dtype];
  return new Elements(heapTo(address + count * Elements.BYTES_PER_ELEMENT).buffer, address, count);
}

/** Of a plain tensor: an argument or a result. */
const dataOf = (id: number): TensorData => (values[id] as PlainTensor).data;

function partOf(id: number, first: number, count: number): TensorData {
  const data = dataOf(id);
  return count === lengthOf(data) ? data : viewOf(data, first, count);
}

export const host = {
  kind(id: number): Kind {
    const value = values[id] as Snapshot;
    if (typeof value === 'object') return value ? value.kind : Kind.Null;
    if (typeof value === 'number') return Kind.Number;
    if (typeof value === 'bigint') return Kind.BigInteger;
    if (typeof value === 'string') return Kind.String;
    return value === undefined ? Kind.Undefined : Kind.Boolean;
  },

  /** A number or a boolean itself; a plain tensor's dtype; the address of any other's C++ object, or 0 if it is gone. */
  number(id: number): number {
    const value = values[id] as Snapshot;
    if (typeof value !== 'object' || !value) return Number(value);
    return value.kind === Kind.PlainTensor ? value.dtype : (value.handle ?? 0);
  },

  bigInteger: (id: number): bigint => values[id] as bigint,
  size: (id: number): number => membersOf(id).length,
  member: (id: number, index: number): number => idOf(membersOf(id)[index]),
  key: (id: number, index: number): number => idOf((values[id] as Composite).keys?.[index]),

  equals: (id: number, address: number, length: number): boolean => values[id] === literal(address, length),

  /** These copy `count` elements of a plain tensor, from its element `first` on. */
  copyIn(id: number, first: number, count: number, to: number): void {
    const part = partOf(id, first, count);
    copyData(elementsAt(to, dtypeOfData(part) ?? 'uint8', count), part);
  },

  copyOut(id: number, first: number, count: number, from: number): void {
    const part = partOf(id, first, count);
    copyData(part, elementsAt(from, dtypeOfData(part) ?? 'uint8', count));
  },

  overlap: (id: number, other: number): boolean => overlap(dataOf(id), dataOf(other)),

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
    idOf(unknownOption(values[id] as string, camelCase(text(address, length)).split(' ').slice(1))),

  make(kind: Kind, number: number): number {
    if (kind === Kind.Number) return idOf(number);
    if (kind === Kind.Boolean) return idOf(number !== 0);
    if (kind === Kind.List) return idOf([]);
    if (kind === Kind.Record) return idOf({});
    return idOf(kind === Kind.Null ? null : undefined);
  },

  text: (address: number, length: number): number => idOf(text(address, length)),

  literal: (address: number, length: number): number => idOf(literal(address, length)),

  /** A plain tensor, with the elements at `address` or with zeros. Gives -1 if there is no memory for it. */
  plain(address: number, index: number, sizes: number, rank: number): number {
    const dtype = dtypeAt(index);
    const shape = shapeAt(sizes, rank);
    const count = countOf(shape);
    try {
      const data = new ARRAYS[dtype](address ? elementsAt(address, dtype, count) : count);
      return idOf(new Tensor(new Checked(data, dtype), shape));
    } catch {
      return -1;
    }
  },

  /** A tensor that stays in WebAssembly memory. */
  adopt(handle: number, address: number, dtype: number, sizes: number, rank: number): number {
    const shape = shapeAt(sizes, rank);
    const result = new Tensor(new Block(handle >>> 0, address >>> 0, dtypeAt(dtype), shape), [...shape]);
    made.push(result);
    return idOf(result);
  },

  out: (): number => idOf(out),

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
