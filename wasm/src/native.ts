// The private interface of the WebAssembly module (wasm/bindings), and the one running instance of it.
import { refuse } from './error.js';

/** What a value that crosses to or from C++ is. wasm/bindings/value.h has the same list. */
export const enum Kind {
  Undefined,
  Null,
  Boolean,
  Number,
  BigInteger,
  String,
  List,
  Record,
  Builder,
  PlainTensor,
  Resident,
  Other,
}

/** The Embind class of wasm/bindings/builder.cpp. Its methods reply as `_call_operator` does. */
export interface EmbindBuilder {
  address(): number;
  describe(): void;
  field(index: number): void;
}

/** Each function that takes values or gives a reply does so through wasm/src/call/host.ts. */
export interface Native {
  wasmMemory: WebAssembly.Memory;
  OptionsBuilder: { prototype: EmbindBuilder; named(): EmbindBuilder };
  _find_operator: () => void;
  _call_operator(address: number, keepsResults: boolean): void;
  _list_operators: () => void;
  _release_tensor(handle: number): void;
  _elements_to_write(handle: number): number;
  _kernels_are_exact(): number;
}

export type NativeFactory = (settings: {
  host: object;
  /** Only the binary with threads takes its memory from outside. */
  wasmMemory: WebAssembly.Memory | undefined;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}) => Promise<Native>;

interface Runtime {
  native: Native;
  /** The address of each operator that has been called. */
  operators: Map<string, number>;
  /** The string literals that C++ has sent, by address. */
  literals: Map<number, string>;
}

interface Heap {
  buffer: ArrayBufferLike;
  bytes: Uint8Array;
  words: Uint32Array;
}

let running: Runtime | undefined;
let heap: Heap | undefined;

export function setRuntime(native: Native | undefined): void {
  heap = undefined;
  running = native && { native, operators: new Map(), literals: new Map() };
}

export function runtime(caller = 'kernlet'): Runtime {
  return running ?? refuse(caller, 'Kernlet is not ready; call `await init()` once, before anything else');
}

/**
 * Views of the heap that reach at least to `end`, until the next call into WebAssembly. Asking the memory for its buffer
 * is slow, so they are kept until growth has emptied them, or in shared memory left them short.
 */
export function heapTo(end: number): Heap {
  if (heap && heap.bytes.length > end) return heap;
  const { buffer } = runtime().native.wasmMemory;
  return (heap = { buffer, bytes: new Uint8Array(buffer), words: new Uint32Array(buffer) });
}
