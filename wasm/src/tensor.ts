/// <reference lib="esnext.disposable" preserve="true" />
import { call, callResident } from './call.js';
import {
  copyData,
  dtypeOfData,
  lengthOf,
  type DataArrays,
  type DType,
  type DTypeOfData,
  type FloatType,
  type TensorData,
} from './dtype.js';
import { describe, refuse } from './error.js';
import { formatElements } from './format.js';
import { allocate, countOf, fromNumbers, readPlain } from './input.js';
import { Block } from './resident.js';

/** What every function takes as a tensor: a `Tensor`, any `{ data, shape }`, or one of onnxruntime-web's. */
export type TensorLike =
  | { readonly data: TensorData | readonly number[]; readonly shape: readonly number[] }
  | { readonly data: ArrayLike<unknown>; readonly dims: readonly number[]; readonly type?: string };

/** The data type of a `TensorLike`. */
export type DTypeOf<T extends TensorLike> = DTypeOfData<T['data']>;

/** The result of a floating-point operator whose input is a `T`. */
export type FloatTensor<T extends TensorLike> = Tensor<Extract<DTypeOf<T>, FloatType>>;

/** A number, or arrays of them to any depth. */
export type NestedNumbers = number | NestedNumbers[];

/** Past this, `toArray()` would take the engine down rather than fail. */
const MAX_PLAIN_NUMBERS = 2 ** 26;

/**
 * A contiguous, row-major array. It is ordinary garbage-collected memory, unless it came from `pin()` or was made
 * inside a `scope()` that is still open.
 */
export class Tensor<D extends DType = DType> {
  /** The elements. For a tensor in WebAssembly memory, each read gives a new copy. */
  declare readonly data: DataArrays[D];
  declare readonly shape: number[];
  declare readonly dtype: D;
  #block: Block | undefined;

  /** Wraps `data` with no copy. `tensor()` does the same, and takes nested arrays too. */
  constructor(data: DataArrays[D], shape: readonly number[]);
  /** @internal */
  // eslint-disable-next-line @typescript-eslint/unified-signatures
  constructor(data: TensorData | Block, shape: readonly number[]);
  constructor(data: TensorData | Block, shape: readonly number[]) {
    if (data instanceof Block) {
      this.#block = data;
      this.shape = shape as number[];
      this.dtype = data.dtype as D;
      return;
    }
    const plain = readPlain('tensor', 'the tensor', data, shape);
    const own = plain.data;
    const clamped = own instanceof Uint8ClampedArray;
    this.shape = plain.shape;
    this.dtype = dtypeOfData(own) as D;
    this.data = (clamped ? new Uint8Array(own.buffer, own.byteOffset, own.length) : own) as DataArrays[D];
  }

  /** @internal How a subpath reaches the running module. A shared chunk would cost every page one more round trip. */
  static get [Symbol.for('kernlet.call')](): unknown {
    return call;
  }

  /** @internal */
  static blockOf(value: object): Block | undefined {
    return #block in value ? value.#block : undefined;
  }

  /** One getter for all tensors, which lets them share a hidden class. */
  static readonly #residentData: PropertyDescriptor = {
    get(this: object): TensorData {
      if (!(#block in this)) refuse('data', 'expected a tensor in WebAssembly memory itself, got a proxy of one');
      return allocate('data', this.dtype, this.#elements('data'));
    },
    enumerable: true,
    configurable: true,
  };

  /** @internal Leaves a new result in WebAssembly memory. `data` is its own property, so that `postMessage` sees it. */
  static keep(result: Tensor): void {
    Object.defineProperty(result, 'data', Tensor.#residentData);
  }

  /** @internal Turns a tensor in WebAssembly memory into a plain one. */
  static copyOut(caller: string, result: Tensor): void {
    const block = result.#block;
    if (!block?.handle) return;
    const value = allocate(caller, block.dtype, block.view());
    // A frozen tensor keeps its getter, which is then refused like that of any other that was freed.
    if (!Reflect.defineProperty(result, 'data', { value, enumerable: true, writable: true, configurable: true }))
      return;
    result.#block = undefined;
    block.free();
  }

  /** @internal Turns a new result that has been freed into a plain tensor. */
  static refill(result: Tensor, data: TensorData, shape: number[]): void {
    result.#block = undefined;
    Object.assign(result, { shape, data });
  }

  /** The elements where they are, so the result must not outlive the next call into WebAssembly. */
  #elements(caller: string): TensorData {
    const block = this.#block;
    if (!block) return readPlain(caller, 'the tensor', this.data, this.shape).data;
    return block.handle ? block.view() : refuse(caller, `the tensor ${block.fate}`);
  }

  #checkFits(caller: string, array: unknown): asserts array is TensorData {
    const count = lengthOf(this.#elements(caller));
    const dtype = dtypeOfData(array);
    const length = dtype && lengthOf(array as TensorData);
    if (dtype === this.dtype && length === count) return;
    const got = dtype ? `${length} of ${dtype}` : describe(array);
    refuse(caller, `expected a typed array of ${count} ${this.dtype} elements, got ${got}`);
  }

  /** The elements as nested arrays of plain numbers, for int64 too. A tensor of rank 0 gives a number. */
  toArray(): NestedNumbers {
    const shape = [...this.shape];
    if (shape.some((_, dim) => countOf(shape.slice(0, dim + 1)) > MAX_PLAIN_NUMBERS)) {
      refuse('toArray', `expected at most ${MAX_PLAIN_NUMBERS} elements, got [${shape.join(', ')}]; use data instead`);
    }
    const data = this.#elements('toArray');
    let next = 0;
    const nest = (dim: number): NestedNumbers => {
      const length = shape[dim];
      return length === undefined ? Number(data[next++]) : Array.from({ length }, () => nest(dim + 1));
    };
    return nest(0);
  }

  /** The only element, as a plain number. */
  item(): number {
    const data = this.#elements('item');
    if (data.length !== 1) refuse('item', `expected a tensor of one element, got [${this.shape.join(', ')}]`);
    return Number(data[0]);
  }

  /** A new tensor of another data type. Floats become integers by truncation; one that does not fit wraps. */
  to<To extends DType>(dtype: To): Tensor<To> {
    return call('to', { tensor: this, dtype });
  }

  /** Replaces the elements with those of `array`, which has the tensor's data type and length. */
  write(array: DataArrays[D] | readonly number[] | (D extends 'uint8' ? Uint8ClampedArray : never)): this {
    const source: unknown = Array.isArray(array) ? fromNumbers('write', array, this.dtype) : array;
    this.#checkFits('write', source);
    const block = this.#block;
    if (block?.shared) {
      // The other tensors keep the old elements.
      this.#block = callResident('write', { tensor: this }).#block;
      block.free();
    }
    copyData(this.#elements('write'), source);
    return this;
  }

  /** Copies the elements into `array`, which has the tensor's data type and length, and returns it. */
  read<Into extends DataArrays[D] | (D extends 'uint8' ? Uint8ClampedArray : never)>(array: Into): Into {
    this.#checkFits('read', array);
    copyData(array, this.#elements('read'));
    return array;
  }

  /** Frees a tensor in WebAssembly memory. It does nothing a second time, or to a plain tensor. */
  dispose(): void {
    this.#block?.free();
  }

  /** Lets `using` dispose of a pinned tensor. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The elements, shape and data type. A large tensor is shortened. */
  toString(): string {
    const gone = this.#block ? !this.#block.handle : this.data.length !== countOf(this.shape);
    const elements = gone ? '<disposed>' : formatElements(this.#elements('toString'), this.shape, 'tensor('.length);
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
