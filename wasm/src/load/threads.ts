// Starts the binary with threads. Its workers are made here rather than by Emscripten, so that one that fails or never
// answers is noticed, and so that no bundler has to understand them.
import { call } from '../call/call.js';
import { beside, startBest } from './builds.js';
import { addToPool, WORKER_NAME, type PoolWorker } from './emscripten/pool.js';
import { builtinModule, inNode } from './environment.js';
import { addressOf, compile, importAtRunTime, instantiate } from './load.js';
import { setRuntime, type Native, type NativeFactory } from '../native.js';
import { sharedMemory } from './shared-memory.js';

const PATIENCE_MS = 20_000;

interface NodeWorker {
  on(event: string, listener: (value: never) => void): void;
  postMessage(message: unknown): void;
  terminate(): unknown;
  unref(): void;
}

type WorkerMaker = () => PoolWorker;

interface NodeThreads {
  Worker: new (url: URL, options: object) => NodeWorker;
}

function nodeWorkers(script: string): WorkerMaker {
  const threads = builtinModule('node:worker_threads') as NodeThreads | undefined;
  if (!threads) throw new Error('threads need Node 20.16 or later');
  return () => {
    // The parent's flags, such as --input-type or --test, may not suit a worker.
    const thread = new threads.Worker(new URL(script), { workerData: WORKER_NAME, execArgv: [] });
    const worker = {
      onmessage: null as ((event: { data: unknown }) => void) | null,
      onerror: null as ((error: unknown) => void) | null,
      postMessage: (message: unknown) => {
        thread.postMessage(message);
      },
      terminate: () => void thread.terminate(),
    };
    thread.on('message', (data) => worker.onmessage?.({ data }));
    thread.on('error', (error) => worker.onerror?.(error));
    // Lets Node exit by itself. While the workers start, the timeout keeps it alive.
    thread.unref();
    return worker;
  };
}

function webWorkers(script: string): WorkerMaker {
  // A worker's own script must be of the page's origin, but it may import from a CDN.
  const local =
    new URL(script).origin === location.origin
      ? script
      : URL.createObjectURL(new Blob([`import ${JSON.stringify(script)};`], { type: 'text/javascript' }));
  return () => new Worker(local, { type: 'module', name: WORKER_NAME });
}

/** Settles as `pending` does, or fails with `reason` if that takes too long. */
async function inTime<Value>(pending: Promise<Value>, reason: string): Promise<Value> {
  let timer: number | undefined;
  const late = new Promise<never>((_, reject) => (timer = setTimeout(reject, PATIENCE_MS, new Error(reason))));
  try {
    return await Promise.race([pending, late]);
  } finally {
    clearTimeout(timer);
  }
}

async function fillPool(native: Native, workers: readonly PoolWorker[]): Promise<void> {
  const starts = workers.map((worker) => addToPool(native, worker));
  const all = Promise.all(starts);
  // Each answer renews the wait, as many workers on few cores start slowly.
  for (const start of starts) await inTime(Promise.race([start, all]), 'a worker did not answer in time');
}

/** `wasmUrl` is that of the binary without threads; these lie beside it. */
export async function startWithThreads(threads: number, wasmUrl: string | undefined): Promise<void> {
  // A browser hides it from a page that may not share memory. Electron can allow that without isolation.
  if (typeof SharedArrayBuffer !== 'function') {
    throw new Error(
      'threads need a cross-origin isolated page: serve it with Cross-Origin-Opener-Policy: same-origin and ' +
        'Cross-Origin-Embedder-Policy: require-corp',
    );
  }
  if (!inNode() && typeof Worker !== 'function') throw new Error('threads need workers, which cannot be started here');
  const script = await addressOf('kernlet-threads.js', () => new URL('./kernlet-threads.js', import.meta.url));
  const makeWorker = inNode() ? nodeWorkers(script) : webWorkers(script);
  const from = async (name: string, locate: () => URL): Promise<Native> => {
    const binary = wasmUrl === undefined ? await addressOf(name, locate) : beside(wasmUrl, name);
    const loading = Promise.all([
      importAtRunTime<{ default: NativeFactory }>(script),
      compile(binary, `serve kernlet/dist/${name} beside kernlet.wasm`),
    ]);
    const [glue, module] = await inTime(loading, 'the files for threads did not arrive in time');
    return instantiate(glue.default, Promise.resolve(module), sharedMemory());
  };
  const native = await startBest(
    () => from('kernlet-threads-relaxed.wasm', () => new URL('./kernlet-threads-relaxed.wasm', import.meta.url)),
    () => from('kernlet-threads.wasm', () => new URL('./kernlet-threads.wasm', import.meta.url)),
  );
  const workers: PoolWorker[] = [];
  try {
    while (workers.length < threads - 1) workers.push(makeWorker());
    await fillPool(native, workers);
    setRuntime(native);
    call('init', { threads });
  } catch (error) {
    setRuntime(undefined);
    for (const worker of workers) worker.terminate();
    throw error;
  }
}
