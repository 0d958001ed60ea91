// The private interface of the WebAssembly module (wasm/bindings), and the one running instance of it.
import { refuse } from './error.js';

/** What an object handed to C++ is. wasm/bindings/value.h has the same list. */
export const enum Kind {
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
  $$?: object;
  delete(): void;
  isDeleted(): boolean;
}

export interface EmbindClass {
  new (): EmbindObject;
  prototype: Record<string, (this: object, value: unknown) => unknown>;
}

/** The part of a Web Worker that Emscripten uses. */
export type PoolWorker = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

export interface Native {
  wasmMemory: WebAssembly.Memory;
  call(index: number, args: unknown): unknown;
  functionNames(): string[];
  /** Frees a tensor's handle. */
  release(handle: number): void;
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
  /** The index of each bound function. */
  functions: Map<string, number>;
}

let running: Runtime | undefined;

export function setRuntime(native: Native | undefined): void {
  running = native && { native, functions: new Map(native.functionNames().map((name, index) => [name, index])) };
}

export function runtime(caller = 'kernlet'): Runtime {
  return running ?? refuse(caller, 'Kernlet is not ready; call `await init()` once, before anything else');
}

/** The heap as it is now. Growth replaces the buffer, so no view of it is ever kept. */
export function heap(): ArrayBufferLike {
  return runtime().native.wasmMemory.buffer;
}
