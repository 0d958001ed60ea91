/// <reference lib="esnext.disposable" preserve="true" />
import { checkNewProperties, ownArguments } from '../arguments.js';
import {
  copyData,
  dtypeOfData,
  lengthOf,
  type DataArrays,
  type DType,
  type DTypeOfData,
  type FloatType,
  type NarrowData,
  type TensorData,
} from './dtype.js';
import { describe, refuse } from '../error.js';
import { formatElements } from './format.js';
import { countOf, fromNumbers, readPlain } from './input.js';
import { tracer } from '../tracer.js';
import { Block } from './block.js';

/** What every function takes as a tensor: a `Tensor`, any `{ data, shape }`, or one of onnxruntime-web's. */
export type TensorLike =
  | { readonly data: TensorData | NarrowData | readonly number[]; readonly shape: readonly number[] }
  | { readonly data: ArrayLike<unknown>; readonly dims: readonly number[]; readonly type?: string };

/** @internal Its parts are checked when it is read. */
export const isTensorLike = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && 'data' in value && ('shape' in value || 'dims' in value);

/** The data type of a `TensorLike`. */
export type DTypeOf<T extends TensorLike> = T extends { readonly dtype: infer D extends DType }
  ? D
  : T extends { readonly type: 'float16' }
    ? 'float32'
    : T extends { readonly type: 'bool' }
      ? 'bool'
      : DTypeOfData<T['data']>;

/** The result of a floating-point operator whose input is a `T`. */
export type FloatTensor<T extends TensorLike> = Tensor<Extract<DTypeOf<T>, FloatType>>;

/** A number, or arrays of them to any depth. */
export type NestedNumbers = number | NestedNumbers[];

/** Past this, `toArray()` would take the engine down rather than fail. */
const MAX_PLAIN_NUMBERS = 2 ** 26;

// Compiled `using` looks for this symbol. Where the engine lacks it, Babel and esbuild expect this one in its place.
if (!('dispose' in Symbol))
  Reflect.defineProperty(Symbol, 'dispose', { value: (Symbol as SymbolConstructor).for('Symbol.dispose') });

function exactNumber(caller: string, value: number | bigint | undefined): number {
  const number = Number(value);
  if (typeof value === 'bigint' && BigInt(number) !== value) {
    refuse(caller, `a number cannot hold ${value} exactly; read the bigint from data`);
  }
  return number;
}

/** @internal Elements that are known to fit their tensor. */
export class Checked {
  constructor(
    readonly data: TensorData,
    readonly dtype: DType,
  ) {}
}

/**
 * A contiguous, row-major array. It is ordinary garbage-collected memory, unless it came from `pin()` or was made
 * inside a `scope()` that is still open.
 */
export class Tensor<D extends DType = DType> {
  /**
   * The elements: the same array at each read, and what is written to it is what the next call sees. Asking for it
   * moves a scoped or pinned tensor out of WebAssembly memory, which `read` and `write` do not.
   */
  declare readonly data: DataArrays[D];
  declare readonly shape: number[];
  declare readonly dtype: D;
  #block: Block | undefined;

  static {
    // `x[0] = 1` would add a property and change no element, so new properties are checked.
    // These three are not new once the prototype has them, which keeps the check out of the constructor.
    Object.assign(this.prototype, { data: undefined, shape: undefined, dtype: undefined });
    checkNewProperties(this.prototype, (key) => {
      if (/^-?\d/.test(key)) refuse('tensor', 'it cannot be indexed; assign to its data, or use write()');
    });
  }

  /** Wraps `data` with no copy. `tensor()` does the same, and takes nested arrays too. */
  constructor(data: DataArrays[D], shape: readonly number[]);
  /** @internal */
  // eslint-disable-next-line @typescript-eslint/unified-signatures
  constructor(data: TensorData | Block | Checked, shape: readonly number[]);
  constructor(data: TensorData | Block | Checked, shape: readonly number[], ...extra: []) {
    if (data instanceof Block || data instanceof Checked) {
      this.shape = shape as number[];
      this.dtype = data.dtype as D;
      if (data instanceof Checked) {
        this.data = data.data as DataArrays[D];
      } else {
        this.#block = data;
        // Its own property, so that `postMessage` sees it.
        Object.defineProperty(this, 'data', Tensor.#residentData);
      }
      return;
    }
    ownArguments('Tensor', { data, shape }, extra);
    const plain = readPlain('tensor', 'the tensor', data, shape);
    const own = plain.data;
    const clamped = own instanceof Uint8ClampedArray;
    this.shape = plain.shape;
    this.dtype = dtypeOfData(own) as D;
    this.data = (clamped ? new Uint8Array(own.buffer, own.byteOffset, own.length) : own) as DataArrays[D];
  }

  /** @internal */
  static blockOf(value: object): Block | undefined {
    return #block in value ? value.#block : undefined;
  }

  /** @internal The block that a call is to read, or undefined if it is to read `data` and `shape`, as of a plain tensor. */
  static blockToRead(value: object): Block | undefined {
    if (!(#block in value) || !value.#block) return undefined;
    const block = value.#block;
    const { shape, dtype } = value;
    const isAsMade =
      dtype === block.dtype &&
      shape.length === block.shape.length &&
      block.shape.every((size, dim) => size === shape[dim]);
    return block.fate || (isAsMade && !block.array) ? block : undefined;
  }

  static #liveBlock(value: object): Block {
    const block = #block in value ? value.#block : undefined;
    if (!block) refuse('data', 'expected a tensor in WebAssembly memory itself, got a proxy of one');
    return block.fate ? refuse('data', `the tensor ${block.fate}`) : block;
  }

  /** One accessor for all tensors, which lets them share a hidden class. */
  static readonly #residentData: PropertyDescriptor = {
    get(this: object): TensorData {
      const array = Tensor.#liveBlock(this).moveOut('data');
      tracer()?.readsArray(array);
      return array;
    },
    set(this: object, array: TensorData): void {
      const block = Tensor.#liveBlock(this);
      block.moveOut('data');
      block.array = array;
    },
    enumerable: true,
    configurable: true,
  };

  /** @internal Turns a scoped or pinned tensor into a plain one. */
  static copyOut(caller: string, result: Tensor): void {
    const block = result.#block;
    if (!block || block.fate) return;
    const value = block.moveOut(caller);
    block.leaveScope();
    // A frozen tensor keeps its accessor, which goes on giving the same array.
    if (Reflect.defineProperty(result, 'data', { value, enumerable: true, writable: true, configurable: true })) {
      result.#block = undefined;
    }
    // It outlives any trace that made it, and may then be written to.
    tracer()?.readsPlain(result);
  }

  /** The elements where they are, so the result must not outlive the next call into WebAssembly. */
  #elements(caller: string): TensorData {
    const block = Tensor.blockToRead(this);
    if (block?.fate) refuse(caller, `the tensor ${block.fate}`);
    const elements = block?.view(caller) ?? readPlain(caller, 'the tensor', this.data, this.shape).data;
    if (block) tracer()?.readsBlock(block);
    else tracer()?.readsArray(elements);
    return elements;
  }

  #fitting(caller: string, array: unknown): TensorData {
    const count = lengthOf(this.#elements(caller));
    const dtype = dtypeOfData(array);
    const length = dtype && lengthOf(array as TensorData);
    if (dtype === (this.dtype === 'bool' ? 'uint8' : this.dtype) && length === count) return array as TensorData;
    const got = dtype ? `${length} of ${dtype}` : describe(array);
    return refuse(caller, `expected a typed array of ${count} ${this.dtype} elements, got ${got}`);
  }

  /** The elements as nested arrays of plain numbers, which must hold them exactly. Rank 0 gives a number. */
  toArray(...extra: []): NestedNumbers {
    ownArguments('toArray', {}, extra);
    const shape = [...this.shape];
    if (shape.some((_, dim) => countOf(shape.slice(0, dim + 1)) > MAX_PLAIN_NUMBERS)) {
      refuse('toArray', `expected at most ${MAX_PLAIN_NUMBERS} elements, got [${shape.join(', ')}]; use data instead`);
    }
    const data = this.#elements('toArray');
    let next = 0;
    const nest = (dim: number): NestedNumbers => {
      const length = shape[dim];
      return length === undefined ? exactNumber('toArray', data[next++]) : Array.from({ length }, () => nest(dim + 1));
    };
    return nest(0);
  }

  /** The only element, as a plain number, which must hold it exactly. */
  item(...extra: []): number {
    ownArguments('item', {}, extra);
    const data = this.#elements('item');
    if (data.length !== 1) refuse('item', `expected a tensor of one element, got [${this.shape.join(', ')}]`);
    return exactNumber('item', data[0]);
  }

  /** The number of elements. */
  numel(...extra: []): number {
    ownArguments('numel', {}, extra);
    return countOf(this.shape);
  }

  /** The number of dimensions. */
  dim(...extra: []): number {
    ownArguments('dim', {}, extra);
    return this.shape.length;
  }

  /** The size of one dimension, where a negative `dim` counts from the end, or a copy of the whole shape. */
  size(dim: number): number;
  size(): number[];
  size(dim?: number, ...extra: []): number | number[] {
    ownArguments('size', { dim }, extra);
    if (dim === undefined) return [...this.shape];
    const size = Number.isInteger(dim) ? this.shape.at(dim) : undefined;
    return size ?? refuse('size', `shape [${this.shape.join(', ')}] has no dimension ${describe(dim)}`);
  }

  /** Replaces the elements with those of `array`, which has the tensor's data type and length. */
  write(
    array: DataArrays[D] | readonly number[] | (D extends 'uint8' ? Uint8ClampedArray : never),
    ...extra: []
  ): this {
    ownArguments('write', { array }, extra);
    const source = this.#fitting('write', Array.isArray(array) ? fromNumbers('write', array, this.dtype) : array);
    Tensor.blockToRead(this)?.prepareToWrite('write');
    const elements = this.#elements('write');
    copyData(elements, source);
    if (this.dtype === 'bool') elements.forEach((byte, at) => (elements[at] = byte ? 1 : 0));
    return this;
  }

  /** Copies the elements into `array`, which has the tensor's data type and length, and returns it. */
  read<Into extends DataArrays[D] | (D extends 'uint8' ? Uint8ClampedArray : never)>(array: Into, ...extra: []): Into {
    ownArguments('read', { array }, extra);
    copyData(this.#fitting('read', array), this.#elements('read'));
    return array;
  }

  /** Frees a scoped or pinned tensor now. It does nothing a second time, to a plain tensor or to a module's. */
  dispose(): void {
    if (!this.#block?.isParameter) this.#block?.free();
  }

  /** Lets `using` dispose of a pinned tensor. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The elements, shape and data type. A large tensor is shortened. */
  toString(): string {
    const block = Tensor.blockToRead(this);
    const gone = block ? block.fate : this.data.length !== countOf(this.shape);
    const elements = gone
      ? '<disposed>'
      : block?.isTraced
        ? '<traced>'
        : formatElements(this.#elements('toString'), this.shape, 'tensor('.length);
    return `tensor(${elements}, shape=[${this.shape.join(', ')}], dtype=${this.dtype})`;
  }

  /** @internal `loss < best` would otherwise compare with NaN, and be false in silence. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'number') refuse('tensor', 'a tensor is not a number; use item(), or a function such as mul()');
    return this.toString();
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** @internal It also keeps Vue from wrapping a tensor in a proxy, which private fields do not survive. */
  get [Symbol.toStringTag](): string {
    return 'Tensor';
  }
}
