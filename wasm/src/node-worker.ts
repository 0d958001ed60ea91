// Makes a Node worker of Kernlet's pool look like a Web Worker, before Emscripten's code looks. It does nothing in any
// other thread.
interface WorkerThreads {
  workerData: unknown;
  parentPort: { on(event: string, listener: (data: unknown) => void): void; postMessage(data: unknown): void } | null;
}

const process = Reflect.get(globalThis, 'process') as { getBuiltinModule?(id: string): WorkerThreads } | undefined;
const threads = process?.getBuiltinModule?.('node:worker_threads');
const port = threads?.parentPort;
if (port && threads.workerData === 'em-pthread') {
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

export {};
