// Faults of Safari and iOS, acted out in Node.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inFreshProcess } from './support.mjs';

const WEBKIT_ERRORS = 'Error.prototype.line = 1;';
// Node 20 lacks extended constant expressions and later ones have them, so the answer is given here. Section 6 is globals.
const extendedConstants = (has) => `
  const { validate } = WebAssembly;
  WebAssembly.validate = (bytes) => (bytes[8] === 6 ? ${has} : validate(bytes));`;

const WAYS_IN = `[
  {},
  { threads: 2 },
  { wasmBinary: bytes },
  { wasmBinary: new WebAssembly.Module(bytes) },
]`;

/** What each way of calling init() gives, and then a call. */
const outcomes = (engine) =>
  inFreshProcess(`${engine}
    const k = await import('kernlet');
    const bytes = (await import('node:fs')).readFileSync(new URL(import.meta.resolve('kernlet/kernlet.wasm')));
    const inits = [];
    for (const options of ${WAYS_IN}) inits.push(await k.init(options).then(() => 'ready', String));
    const call = await (async () => k.adaptiveMaxPool2d(k.tensor([[[1, 3, 2]]]), 1).item())().catch(String);
    console.log(JSON.stringify({ inits, call }));`);

test('a WebKit from before Safari 17.4 is refused, by every way in', async () => {
  const { inits, call } = await outcomes(WEBKIT_ERRORS + extendedConstants(false));
  assert.equal(inits.length, 4);
  for (const message of inits)
    assert.match(message, /^KernletError: init: .*SIMD wrongly; update to Safari or iOS 17\.4/);
  assert.match(call, /not ready/);
});

for (const [name, engine] of Object.entries({
  'a later WebKit': WEBKIT_ERRORS + extendedConstants(true),
  'another engine of that age': extendedConstants(false),
})) {
  test(`${name} is accepted`, async () => {
    assert.deepEqual(await outcomes(engine), { inits: Array(4).fill('ready'), call: 3 });
  });
}

/** Asks for two threads where a shared memory's maximum may be `mebibytes` at most. */
const withSharedLimit = (mebibytes, body = '') =>
  inFreshProcess(`
    const report = {};
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
      construct(Memory, [limits]) {
        if (limits.shared && limits.maximum / 16 > ${mebibytes}) throw new RangeError('Out of memory');
        report.mebibytes = limits.maximum / 16;
        return new Memory(limits);
      },
    });
    const k = await import('kernlet');
    Object.assign(report, await k.init({ threads: 2 }));
    ${body}
    report.maximum = k.adaptiveMaxPool2d(k.full([8, 512, 512], 3), 1).data[7];
    console.log(JSON.stringify(report));`);

test('threads take the largest shared memory that is granted', async () => {
  for (const mebibytes of [4096, 2048, 1024]) {
    assert.deepEqual(await withSharedLimit(mebibytes), { mebibytes, threads: 2, maximum: 3 });
  }
});

test('a call beyond a smaller shared memory is refused, and the next one works', async () => {
  const tooLarge = 'try { k.zeros([300 * 2 ** 20]); } catch (error) { report.error = String(error); }';
  const { error, maximum } = await withSharedLimit(1024, tooLarge);
  assert.match(error, /^KernletError: zeros: .*memory/);
  assert.equal(maximum, 3);
});

test('with less than 1 GiB to share, it runs on one thread and says why', async () => {
  const reason = 'threads need 1 GiB of shared memory, which was refused (Out of memory)';
  assert.deepEqual(await withSharedLimit(512), { threads: 1, reason, maximum: 3 });
});
