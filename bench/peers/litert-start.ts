// How every page of LiteRT.js's starts.
import { loadLiteRt } from '@litertjs/core';

import { MODULES, versions } from './common.ts';

export const compileOptions = { accelerator: 'wasm' as const, cpuOptions: { numThreads: 1 } };

export async function start(threads: number): Promise<string> {
  compileOptions.cpuOptions.numThreads = threads;
  await loadLiteRt(`${MODULES}/@litertjs/core/wasm/`, { threads: threads > 1 });
  return `LiteRT.js ${versions['@litertjs/core']}`;
}
