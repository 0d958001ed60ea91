import createNative from 'emscripten:kernlet';
import { ownArguments } from '../arguments.js';
import { checkKeys, refuse, refuseValue, tagOf } from '../error.js';
import { beside, startBest } from './builds.js';
import { addressOf, compile, instantiate, isModule, messageOf, type Binary } from './load.js';
import { setRuntime, type Native } from '../native.js';
import { startWithThreads } from './threads.js';
import { warmUp } from './warm-up.js';

export interface InitOptions {
  /**
   * How many threads one call may use, the caller's included. The default is 1. More need Node or a cross-origin
   * isolated page, and load a second binary. Results are bit-identical for any count.
   */
  threads?: number | undefined;
  /**
   * Where `kernlet.wasm` is, if not where the package or your bundler put it: a URL, or in Node also a path. The
   * package's other binaries are looked for beside it: the faster `kernlet-relaxed.wasm`, and those with threads.
   */
  wasmUrl?: string | { readonly href: string } | undefined;
  /** The bytes of `kernlet.wasm` or `kernlet-relaxed.wasm`, or a `WebAssembly.Module` compiled from them, in place of fetching it. */
  // A project without the DOM's types has no name for a module.
  wasmBinary?: ArrayBuffer | ArrayBufferView | object | undefined;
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

function startAlone(url: string | undefined, binary: Binary | undefined): Promise<Native> {
  const from = async (source: string | Binary | Promise<string>): Promise<Native> =>
    instantiate(createNative, compile(await source));
  if (binary !== undefined) return from(binary);
  if (url !== undefined) {
    // A file of another name is one that a bundler has emitted, or that the user has chosen.
    const hasSiblings = beside(url, 'kernlet.wasm') === url;
    return startBest(hasSiblings ? () => from(beside(url, 'kernlet-relaxed.wasm')) : undefined, () => from(url));
  }
  return startBest(
    () => from(addressOf('kernlet-relaxed.wasm', () => new URL('./kernlet-relaxed.wasm', import.meta.url))),
    () => from(addressOf('kernlet.wasm', () => new URL('./kernlet.wasm', import.meta.url))),
  );
}

async function start(threads: number, url: string | undefined, binary: Binary | undefined): Promise<InitResult> {
  let reason: string | undefined;
  if (threads > 1) {
    try {
      await startWithThreads(threads, url);
      return { threads };
    } catch (error) {
      reason = messageOf(error);
    }
  }
  const instantiating = startAlone(url, binary);
  warmUp();
  setRuntime(await instantiating);
  return reason ? { threads: 1, reason } : { threads: 1 };
}

/**
 * Loads Kernlet. Await it once; everything after it is synchronous. If threads cannot be had, it runs on one and says
 * why. A later call changes nothing and gives what the first chose, unless the first failed.
 */
export async function init(options: InitOptions = {}, ...extra: []): Promise<InitResult> {
  ownArguments('init', { options }, extra);
  checkKeys('init', options, ['threads', 'wasmUrl', 'wasmBinary']);
  const { threads, wasmUrl, wasmBinary } = options;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) {
    refuseValue('init', 'threads', `an integer from 1 to ${MAX_THREADS}`, threads);
  }
  const url: unknown = (wasmUrl as { href?: unknown } | undefined)?.href ?? wasmUrl;
  if (url !== undefined && typeof url !== 'string') refuseValue('init', 'wasmUrl', 'a string or a URL', wasmUrl);
  const isBinary = ArrayBuffer.isView(wasmBinary) || tagOf(wasmBinary) === 'ArrayBuffer' || isModule(wasmBinary);
  if (wasmBinary !== undefined && !isBinary) {
    refuseValue('init', 'wasmBinary', 'an ArrayBuffer, a Uint8Array or a WebAssembly.Module', wasmBinary);
  }

  starting ??= start(threads ?? 1, url, wasmBinary).catch((error: unknown) => {
    starting = undefined;
    refuse('init', messageOf(error), error instanceof Error ? error.cause : undefined);
  });
  const chosen = await starting;
  const differs = threads !== undefined && threads !== chosen.threads;
  return differs ? { reason: 'an earlier call of init() chose the threads', ...chosen } : { ...chosen };
}
