// Fills Emscripten's pool of workers. That is private to Emscripten, so wasm/CMakeLists.txt checks its version.
import type { Native } from '../../native.js';

/** Emscripten's code knows a worker of its pool by this name. */
export const WORKER_NAME = 'em-pthread';

/** The part of a Web Worker that Emscripten uses. */
export type PoolWorker = Pick<Worker, 'postMessage' | 'terminate' | 'onmessage' | 'onerror'>;

interface WithPool extends Native {
  PThread: { unusedWorkers: PoolWorker[]; loadWasmModuleToWorker(worker: PoolWorker): Promise<unknown> };
}

/** Settles once the worker is ready to run a thread. */
export function addToPool(native: Native, worker: PoolWorker): Promise<unknown> {
  const pool = (native as WithPool).PThread;
  pool.unusedWorkers.push(worker);
  const loading = pool.loadWasmModuleToWorker(worker);
  const reportCrash = worker.onerror;
  return new Promise((resolve, reject) => {
    worker.onerror = () => {
      reject(new Error('a worker did not start'));
    };
    loading.then(() => (worker.onerror = reportCrash)).then(resolve, reject);
  });
}
