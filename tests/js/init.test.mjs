// The tests of this file run in order: Kernlet is loaded only by the last two.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import * as k from 'kernlet';
import { inFreshProcess, refuses } from './support.mjs';

const binaryUrl = new URL(import.meta.resolve('kernlet/kernlet.wasm'));
const rejects = (options, message) => assert.rejects(k.init(options), { name: 'KernletError', message });

test('importing loads nothing and defines no global', async () => {
  const added = await inFreshProcess(`
    const before = new Set(Reflect.ownKeys(globalThis));
    WebAssembly.compile = WebAssembly.instantiate = WebAssembly.validate = undefined;
    await import('kernlet');
    console.log(JSON.stringify(Reflect.ownKeys(globalThis).filter((key) => !before.has(key)).map(String)));`);
  assert.deepEqual(added, []);
});

test('a call before init() says to call it', () => {
  const x = k.tensor([[[1]]]);
  refuses(() => k.adaptiveMaxPool2d(x, 1), /^adaptiveMaxPool2d: .*await init\(\)/);
  refuses(() => new k.GridSampleFuncOptions(), /^GridSampleFuncOptions: .*await init\(\)/);
  refuses(() => new k.PoissonNLLLoss(), /^PoissonNLLLoss: .*await init\(\)/);
  for (const use of [k.memory, k.schema, () => k.pin(x)]) refuses(use, /await init\(\)/);
});

test('bad options are refused', async () => {
  for (const threads of [0, 1.5, '2', 257]) await rejects({ threads }, /expected threads to be an integer from 1/);
  await rejects({ wasmURL: 'x' }, /did you mean "wasmUrl"/);
  await rejects({ wasmUrl: 3 }, /a string or a URL, got 3/);
  await rejects({ wasmBinary: 'x' }, /an ArrayBuffer, a Uint8Array or a WebAssembly.Module, got "x"/);
  await rejects({ wasmBinary: new Response() }, /or a WebAssembly.Module, got a Response/);
  await rejects(2, /a plain object, got 2/);
});

test('a missing, wrong or damaged binary says what to do', async () => {
  await rejects({ wasmUrl: 'missing.wasm' }, /could not load "missing.wasm" .*init\({ wasmUrl }\)/);
  await rejects({ wasmBinary: Buffer.from('\n<!doctype html>') }, /is an HTML page, not WebAssembly/);
  await rejects({ wasmBinary: readFileSync(binaryUrl).subarray(0, 5000) }, /could not compile wasmBinary/);
  await rejects({ wasmUrl: import.meta.resolve('kernlet/kernlet-threads.wasm') }, /this version of Kernlet/);
  await rejects({ wasmBinary: Buffer.from('\0asm\x01\0\0\0') }, /this version of Kernlet/);
  await rejects({ wasmBinary: new WebAssembly.Module(Buffer.from('\0asm\x01\0\0\0')) }, /this version of Kernlet/);
});

test('a compiled module, from another realm too, is used with nothing compiled or fetched', async () => {
  const result = await inFreshProcess(`
    import { readFileSync } from 'node:fs';
    import { runInNewContext } from 'node:vm';
    import { adaptiveMaxPool2d, init, tensor } from 'kernlet';
    const bytes = readFileSync(new URL('${binaryUrl}'));
    const wasmBinary = runInNewContext('new WebAssembly.Module(bytes)', { bytes });
    WebAssembly.compile = WebAssembly.compileStreaming = undefined;
    await init({ wasmBinary, wasmUrl: 'missing.wasm' });
    console.log(adaptiveMaxPool2d(tensor([[[1, 3, 2]]]), 1).item());`);
  assert.equal(result, 3);
});

test('a bundle with no import.meta says what to do', async () => {
  const entryPoints = [fileURLToPath(import.meta.resolve('kernlet'))];
  const { outputFiles } = await build({ entryPoints, format: 'cjs', write: false, logLevel: 'silent' });
  const module = {};
  new Function('module', outputFiles[0].text)(module);
  await assert.rejects(module.exports.init(), /no import\.meta\.url to find kernlet\.wasm by; .*init\({ wasmUrl }\)/);
});

test('an engine without SIMD is named', async (t) => {
  t.mock.method(WebAssembly, 'validate', () => false);
  await rejects({}, /lacks WebAssembly SIMD; use Chrome/);
});

test('after all that init() works, twice at once too', async () => {
  const both = await Promise.all([k.init({ wasmUrl: fileURLToPath(binaryUrl) }), k.init()]);
  assert.deepEqual(both, [{ threads: 1 }, { threads: 1 }]);
  assert.equal(k.adaptiveMaxPool2d(k.tensor([[[1, 2]]]), 1).item(), 2);
  assert.equal(new k.GridSampleFuncOptions().mode(), 'bilinear');
});

test('a later init() keeps the first choice, and says so', async () => {
  assert.deepEqual(await k.init({ threads: 2 }), { threads: 1, reason: 'an earlier call of init() chose the threads' });
});
