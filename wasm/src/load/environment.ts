// What kind of place Kernlet runs in.

interface Process {
  getBuiltinModule?(name: string): unknown;
}

/** Node's `process`, which Deno, Bun and some of Electron's pages have too. A bundler's stand-in does not count. */
function nodeProcess(): Process | undefined {
  const process: unknown = Reflect.get(globalThis, 'process');
  return Object.prototype.toString.call(process) === '[object process]' ? (process as Process) : undefined;
}

/**
 * Whether modules, files and workers are Node's. A browser's page or worker cannot import Node's modules even if it has
 * `process`. It is known by `crossOriginIsolated`, because `document` and `window` are also there under jsdom.
 */
export const inNode = (): boolean => nodeProcess() !== undefined && !('crossOriginIsolated' in globalThis);

/** One of Node's own modules, where `process` hands them out: from Node 20.16 on. */
export const builtinModule = (name: string): unknown => nodeProcess()?.getBuiltinModule?.(name);
