// The private interface of the WebAssembly module (wasm/bindings), and the one running instance of it.
import { refuse } from './error.js';

/** What a value that crosses to or from C++ is. wasm/bindings/value.h has the same list. */
export const enum Kind {
  Undefined,
  Null,
  Boolean,
  Number,
  String,
  List,
  Record,
  Builder,
  PlainTensor,
  Resident,
  Other,
}

/** An instance of one of Embind's classes. */
export interface EmbindObject {
  /** Embind's record of the C++ object. It is missing if there was no memory for one. */
  $$?: { ptr: number };
  delete(): void;
  isDeleted(): boolean;
}

export interface EmbindClass {
  new (): EmbindObject;
  prototype: Record<string, (this: object) => void>;
}

/** The part of a Web Worker that Emscripten uses. */
export type PoolWorker = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

export interface Native {
  wasmMemory: WebAssembly.Memory;
  /** The index of the function whose name was last given to `offer`. */
  _find_function(): number;
  /** Its arguments are the record last given to `offer`. */
  _call_function(index: number): void;
  _release_tensor(handle: number): void;
  /** Emscripten's pool of workers, in the binary with threads. */
  PThread: { unusedWorkers: PoolWorker[]; loadWasmModuleToWorker(worker: PoolWorker): Promise<unknown> };
}

export type NativeFactory = (settings: {
  host: object;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}) => Promise<Native>;

interface Runtime {
  native: Native;
  threads: number;
  /** The index of each bound function that has been called. */
  functions: Map<string, number>;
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

export function setRuntime(native: Native | undefined, threads = 1): void {
  heap = undefined;
  running = native && { native, threads, functions: new Map(), literals: new Map() };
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
