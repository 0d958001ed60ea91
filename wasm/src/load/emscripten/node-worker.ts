// Makes a Node worker of Kernlet's pool look like a Web Worker, before Emscripten's code looks. It does nothing in any
// other thread.
import { builtinModule, inNode } from '../environment.js';
import { WORKER_NAME } from './pool.js';

interface WorkerThreads {
  workerData: unknown;
  parentPort: { on(event: string, listener: (data: unknown) => void): void; postMessage(data: unknown): void } | null;
}

const threads = inNode() ? (builtinModule('node:worker_threads') as WorkerThreads | undefined) : undefined;
const port = threads?.parentPort;
if (port && threads.workerData === WORKER_NAME) {
  const self: object = Object.assign(globalThis, {
    self: globalThis,
    name: threads.workerData,
    WorkerGlobalScope: Object,
    postMessage: (data: unknown) => {
      port.postMessage(data);
    },
  });
  port.on('message', (data) => {
    (self as { onmessage(event: object): void }).onmessage({ data });
  });
}
