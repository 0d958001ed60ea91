// The memory of the binary with threads.
import { messageOf } from './load.js';

const PAGES_PER_GIB = 16_384;
/** Emscripten's INITIAL_MEMORY, 16 MiB: the least that the binary accepts. */
const INITIAL_PAGES = 256;

/**
 * An engine reserves a shared memory's maximum at once, and iOS often refuses as much as 2 GiB. Below 1 GiB, one thread
 * with a memory that can grow is the better choice.
 */
export function sharedMemory(gibibytes = 4): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: gibibytes * PAGES_PER_GIB, shared: true });
  } catch (cause) {
    if (gibibytes > 1) return sharedMemory(gibibytes / 2);
    throw new Error(`threads need 1 GiB of shared memory, which was refused (${messageOf(cause)})`, { cause });
  }
}
