// Starts the binary with threads. Its workers are made here rather than by Emscripten, so that one that fails or never
// answers is noticed, and so that no bundler has to understand them.
import { call } from './call.js';
import { addressOf, compile, importAtRunTime, inNode, instantiate } from './load.js';
import { setRuntime, type Native, type NativeFactory, type PoolWorker } from './native.js';

/** Emscripten's code knows a worker of its pool by this name. */
const WORKER_NAME = 'em-pthread';
const PATIENCE_MS = 20_000;

interface NodeWorker {
  on(event: string, listener: (value: never) => void): void;
  postMessage(message: unknown): void;
  terminate(): unknown;
  unref(): void;
}

type WorkerMaker = () => PoolWorker;

async function nodeWorkers(script: string): Promise<WorkerMaker> {
  if (!('getBuiltinModule' in Reflect.get(globalThis, 'process'))) throw new Error('threads need Node 20.16 or later');
  const { Worker } = await importAtRunTime<{ Worker: new (url: URL, options: object) => NodeWorker }>(
    'node:worker_threads',
  );
  return () => {
    // The parent's flags, such as --input-type or --test, may not suit a worker.
    const thread = new Worker(new URL(script), { workerData: WORKER_NAME, execArgv: [] });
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

async function fillPool({ PThread: pool }: Native, count: number, makeWorker: WorkerMaker): Promise<void> {
  const starts = Array.from({ length: count }, () => {
    const worker = makeWorker();
    pool.unusedWorkers.push(worker);
    const loading = pool.loadWasmModuleToWorker(worker);
    const reportCrash = worker.onerror;
    return new Promise((resolve, reject) => {
      worker.onerror = () => {
        reject(new Error('a worker did not start'));
      };
      loading.then(() => (worker.onerror = reportCrash)).then(resolve, reject);
    });
  });
  const all = Promise.all(starts);
  // Each answer renews the wait, as many workers on few cores start slowly.
  for (const start of starts) await inTime(Promise.race([start, all]), 'a worker did not answer in time');
}

/** `wasmUrl` is that of the binary without threads; this one lies beside it. */
export async function startWithThreads(threads: number, wasmUrl: string | undefined): Promise<void> {
  if (!inNode() && !globalThis.crossOriginIsolated) {
    throw new Error(
      'threads need a cross-origin isolated page: serve it with Cross-Origin-Opener-Policy: same-origin and ' +
        'Cross-Origin-Embedder-Policy: require-corp',
    );
  }
  const script = await addressOf('kernlet-threads.js', () => new URL('./kernlet-threads.js', import.meta.url));
  const binary =
    wasmUrl?.replace(/[^/\\?#]*(?=[?#]|$)/, 'kernlet-threads.wasm') ??
    (await addressOf('kernlet-threads.wasm', () => new URL('./kernlet-threads.wasm', import.meta.url)));
  const loading = Promise.all([
    importAtRunTime<{ default: NativeFactory }>(script),
    compile(binary, 'serve kernlet/dist/kernlet-threads.wasm beside kernlet.wasm'),
    inNode() ? nodeWorkers(script) : webWorkers(script),
  ]);
  const [glue, module, makeWorker] = await inTime(loading, 'the files for threads did not arrive in time');
  const native = await instantiate(glue.default, Promise.resolve(module));
  const { unusedWorkers } = native.PThread;
  try {
    await fillPool(native, threads - 1, makeWorker);
    setRuntime(native, threads);
    call('init', { threads });
  } catch (error) {
    setRuntime(undefined);
    for (const worker of unusedWorkers) worker.terminate();
    throw error;
  }
}
