// Finds, checks and starts a WebAssembly binary, with a message for each way in which that goes wrong.
import { checkEngine } from './engine.js';
import { builtinModule, inNode } from './environment.js';
import { tagOf } from '../error.js';
import { host } from '../call/host.js';
import type { Native, NativeFactory } from '../native.js';

const WHERE_TO_POINT = 'serve kernlet/dist/kernlet.wasm and give its address as init({ wasmUrl })';
const OR_A_MODULE = 'in Cloudflare Workers, import kernlet/kernlet.wasm and give it as init({ wasmBinary })';

export type Binary = BufferSource | WebAssembly.Module;

/** By its tag, as it may come from another realm. */
export const isModule = (value: unknown): boolean => tagOf(value) === 'WebAssembly.Module';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** An import that bundlers leave alone: scripts/build-package.mjs marks it so. */
export function importAtRunTime<Exports>(specifier: string): Promise<Exports> {
  return import(specifier) as Promise<Exports>;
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
    throw new Error(`this bundle has no import.meta.url to find ${name} by; ${WHERE_TO_POINT}, or ${OR_A_MODULE}`, {
      cause,
    });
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

interface Files {
  readFile(path: string | URL): Promise<BufferSource>;
}

async function read(url: string): Promise<BufferSource | Response> {
  const isFileUrl = url.startsWith('file:');
  if (inNode() && !/^(https?|data|blob):/.test(url)) {
    return (await importAtRunTime<Files>('node:fs/promises')).readFile(isFileUrl ? new URL(url) : url);
  }
  // Electron's preload scripts come from files that their page may not fetch.
  const files = isFileUrl && (builtinModule('node:fs/promises') as Files | undefined);
  if (files) return files.readFile(new URL(url));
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

/** `source` is an address, the binary's bytes, or the binary already compiled. `where` is the advice if that is not to be had. */
export async function compile(source: string | Binary, where = WHERE_TO_POINT): Promise<WebAssembly.Module> {
  if (isModule(source)) {
    checkEngine();
    return source;
  }
  const name = typeof source === 'string' ? `"${source.slice(0, 300)}"` : 'wasmBinary';
  const reading =
    typeof source === 'string'
      ? read(source).catch((cause: unknown) => {
          throw new Error(`could not load ${name} (${messageOf(cause)}); ${where}`, { cause });
        })
      : (source as BufferSource);
  // The engine is checked while the binary is on its way.
  const [binary] = await Promise.all([reading, Promise.resolve().then(checkEngine)]);
  if (!('headers' in binary)) checkMagic(name, binary, where);
  try {
    return await ('headers' in binary ? WebAssembly.compileStreaming(binary) : WebAssembly.compile(binary));
  } catch (cause) {
    const blocked = /Content.Security|CSP|unsafe-eval|disallowed/i.test(messageOf(cause));
    const advice = blocked ? `add 'wasm-unsafe-eval' to the page's script-src, or ${OR_A_MODULE}` : where;
    throw new Error(`could not compile ${name} (${messageOf(cause)}); ${advice}`, { cause });
  }
}

/** Emscripten's code sets itself up while `compiling` is still on its way. */
export async function instantiate(
  factory: NativeFactory,
  compiling: Promise<WebAssembly.Module>,
  wasmMemory?: WebAssembly.Memory,
): Promise<Native> {
  const starting = new Promise<Native>((resolve, reject) => {
    factory({
      host,
      wasmMemory,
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
