import createNative from 'emscripten:kernlet';
import { checkKeys, refuse, refuseValue, tagOf } from './error.js';
import { addressOf, compile, instantiate, messageOf } from './load.js';
import { setRuntime } from './native.js';
import { startWithThreads } from './threads.js';
import { warmUp } from './warm-up.js';

export interface InitOptions {
  /**
   * How many threads one call may use, the caller's included. The default is 1. More need Node or a cross-origin
   * isolated page, and load a second binary. Results are bit-identical for any count.
   */
  threads?: number | undefined;
  /**
   * Where `kernlet.wasm` is, if not where the package or your bundler put it: a URL, or in Node also a path. With
   * threads, `kernlet-threads.wasm` is looked for beside it.
   */
  wasmUrl?: string | { readonly href: string } | undefined;
  /** The bytes of `kernlet.wasm`, in place of fetching it. */
  wasmBinary?: ArrayBuffer | ArrayBufferView | undefined;
}

export interface InitResult {
  /** How many threads are in use. */
  threads: number;
  /** Why that is not the number asked for, if it is not. */
  reason?: string;
}

/** `kernlet::kMaxThreads`, which has to be known before a binary is chosen. */
const MAX_THREADS = 256;

let starting: Promise<InitResult> | undefined;

async function start(threads: number, url: string | undefined, binary: BufferSource | undefined): Promise<InitResult> {
  let reason: string | undefined;
  if (threads > 1) {
    try {
      await startWithThreads(threads, url);
      return { threads };
    } catch (error) {
      reason = messageOf(error);
    }
  }
  const compiling = compile(
    binary ?? url ?? (await addressOf('kernlet.wasm', () => new URL('./kernlet.wasm', import.meta.url))),
  );
  const instantiating = instantiate(createNative, compiling);
  warmUp();
  setRuntime(await instantiating);
  return reason ? { threads: 1, reason } : { threads: 1 };
}

/**
 * Loads Kernlet. Await it once; everything after it is synchronous. If threads cannot be had, it runs on one and says
 * why. A later call changes nothing and gives what the first chose, unless the first failed.
 */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  checkKeys('init', options, ['threads', 'wasmUrl', 'wasmBinary']);
  const { threads, wasmUrl, wasmBinary } = options;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) {
    refuseValue('init', 'threads', `an integer from 1 to ${MAX_THREADS}`, threads);
  }
  const url: unknown = (wasmUrl as { href?: unknown } | undefined)?.href ?? wasmUrl;
  if (url !== undefined && typeof url !== 'string') refuseValue('init', 'wasmUrl', 'a string or a URL', wasmUrl);
  if (wasmBinary !== undefined && !ArrayBuffer.isView(wasmBinary) && tagOf(wasmBinary) !== 'ArrayBuffer') {
    refuseValue('init', 'wasmBinary', 'an ArrayBuffer or a Uint8Array', wasmBinary);
  }

  starting ??= start(threads ?? 1, url, wasmBinary as BufferSource | undefined).catch((error: unknown) => {
    starting = undefined;
    refuse('init', messageOf(error), error instanceof Error ? error.cause : undefined);
  });
  const chosen = await starting;
  const differs = threads !== undefined && threads !== chosen.threads;
  return differs ? { reason: 'an earlier call of init() chose the threads', ...chosen } : { ...chosen };
}
