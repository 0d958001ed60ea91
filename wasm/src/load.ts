// Finds, checks and starts a WebAssembly binary, with a message for each way in which that goes wrong.
import { host } from './host.js';
import type { Native, NativeFactory } from './native.js';

/** A module that holds one SIMD instruction: `(func (result v128) (i8x16.splat (i32.const 0)))`. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];
const WHERE_TO_POINT = 'serve kernlet/dist/kernlet.wasm and give its address as init({ wasmUrl })';

export const inNode = (): boolean =>
  Object.prototype.toString.call(Reflect.get(globalThis, 'process')) === '[object process]';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** An import that bundlers leave alone: scripts/build-package.mjs marks it so. */
export function importAtRunTime<Exports>(specifier: string): Promise<Exports> {
  return import(specifier) as Promise<Exports>;
}

function checkEngine(): void {
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    throw new Error('this engine lacks WebAssembly SIMD; use Chrome 95, Firefox 100, Safari 16.4, Node 20 or later');
  }
}

interface NodeModules {
  createRequire: (from: string) => { resolve(name: string): string };
}

/** Where the package's file `name` is. `locate` gives its address as the bundler, if any, has rewritten it. */
export async function addressOf(name: string, locate: () => URL): Promise<string> {
  let asset: URL;
  try {
    asset = locate();
  } catch (cause) {
    throw new Error(`this bundle has no import.meta.url to find ${name} by; ${WHERE_TO_POINT}`, { cause });
  }
  // On the server, Next.js gives the path that a browser would ask for. The installed package still has the file.
  if (inNode() && asset.href.includes('/_next/')) {
    const { createRequire } = await importAtRunTime<NodeModules>('node:module');
    const { pathToFileURL } = await importAtRunTime<{ pathToFileURL: (path: string) => URL }>('node:url');
    const manifest = createRequire(pathToFileURL('./').href).resolve('kernlet/package.json');
    return new URL(`dist/${name}`, pathToFileURL(manifest)).href;
  }
  // In development, Vite 7 and older move the package's script and leave its other files behind.
  return asset.href.replace(`/.vite/deps/${name}`, `/kernlet/dist/${name}`);
}

async function read(url: string): Promise<BufferSource | Response> {
  if (inNode() && !/^(https?|data|blob):/.test(url)) {
    const { readFile } = await importAtRunTime<{ readFile: (path: string | URL) => Promise<BufferSource> }>(
      'node:fs/promises',
    );
    return readFile(url.startsWith('file:') ? new URL(url) : url);
  }
  const response = await fetch(url).catch((cause: unknown) => {
    // A browser does not say which it was.
    throw new Error(`${messageOf(cause)}: the network, CORS or the page's connect-src`, { cause });
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  // Streaming compiles during the download, but only with this type.
  return response.headers.get('content-type') === 'application/wasm' ? response : response.arrayBuffer();
}

function checkMagic(name: string, binary: BufferSource, where: string): void {
  const bytes = ArrayBuffer.isView(binary)
    ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength)
    : new Uint8Array(binary);
  const start = String.fromCharCode(...bytes.subarray(0, 64));
  if (start.startsWith('\0asm')) return;
  throw new Error(`${name} is ${/^\W*</.test(start) ? 'an HTML page, ' : ''}not WebAssembly; ${where}`);
}

/** `source` is an address, or the binary itself. `where` is the advice if that is not to be had. */
export async function compile(source: string | BufferSource, where = WHERE_TO_POINT): Promise<WebAssembly.Module> {
  const name = typeof source === 'string' ? `"${source.slice(0, 300)}"` : 'wasmBinary';
  const reading =
    typeof source === 'string'
      ? read(source).catch((cause: unknown) => {
          throw new Error(`could not load ${name} (${messageOf(cause)}); ${where}`, { cause });
        })
      : source;
  // The engine is checked while the binary is on its way.
  const [binary] = await Promise.all([reading, Promise.resolve().then(checkEngine)]);
  if (!('headers' in binary)) checkMagic(name, binary, where);
  try {
    return await ('headers' in binary ? WebAssembly.compileStreaming(binary) : WebAssembly.compile(binary));
  } catch (cause) {
    const blocked = /Content.Security|CSP|unsafe-eval|disallowed/i.test(messageOf(cause));
    const advice = blocked ? "add 'wasm-unsafe-eval' to the page's script-src" : where;
    throw new Error(`could not compile ${name} (${messageOf(cause)}); ${advice}`, { cause });
  }
}

/** Emscripten's code sets itself up while `compiling` is still on its way. */
export async function instantiate(factory: NativeFactory, compiling: Promise<WebAssembly.Module>): Promise<Native> {
  const starting = new Promise<Native>((resolve, reject) => {
    factory({
      host,
      instantiateWasm(imports, receive) {
        compiling
          .then(async (module) => {
            receive(await WebAssembly.instantiate(module, imports), module);
          })
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  return starting.catch(async (cause: unknown) => {
    // Its failure has a message of its own.
    await compiling;
    const advice = cause instanceof RangeError ? 'free some memory' : 'use the .wasm file of this version of Kernlet';
    throw new Error(`could not start the binary (${messageOf(cause)}); ${advice}`, { cause });
  });
}
