// Seeded property tests. Whatever is passed, a call gives a sound result, a KernletError or the caller's own exception,
// and leaves nothing behind. KERNLET_SEED picks another seed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { counting } from './support.mjs';

await k.init();

let state = Number(process.env.KERNLET_SEED ?? 1);
/** An integer from 0 up to `limit`, from the minimal standard generator. */
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const pick = (items) => items[below(items.length)];

const mine = new Error("the caller's own");
const raise = () => {
  throw mine;
};
const image = () => counting(1, 1, 2, 2);
const changed = (value, change) => (change(value), value);
const detach = ({ data }) => structuredClone(data, { transfer: [data.buffer] });

class Lying extends Float32Array {
  get length() {
    return 4;
  }
}

const PRIMITIVES = [
  undefined,
  null,
  true,
  0,
  -0,
  -1,
  1,
  2,
  3,
  0.5,
  NaN,
  Infinity,
  2 ** 53,
  -(2 ** 40),
  2n,
  10n ** 400n,
];
const MAKERS = [
  ...[...PRIMITIVES, '', '2', 'nearest', 'int32', '\0\ud800', 'x'.repeat(1e5), Symbol('s'), raise].map(
    (value) => () => value,
  ),
  () => Array.from({ length: below(5) }, () => pick(PRIMITIVES)),
  () => [hostile(), hostile()],
  () => new Array(2 ** 32 - 1),
  () => changed([], (list) => list.push(list, list)),
  () => changed({}, (record) => (record.stride = record)),
  () => pick([{}, Object.create(null), new Map(), new Date(0), new DataView(new ArrayBuffer(4)), new Int32Array(2)]),
  () => ({ kind: below(6), handle: 8, items: [] }),
  () => ({ valueOf: raise, toString: raise }),
  () => new Proxy(pick([{}, [], image()]), { get: raise, has: raise, ownKeys: raise }),
  () => Object.defineProperty(image(), pick(['data', 'shape', 'dtype']), { get: raise }),
  () => Object.defineProperty([1, 1], 1, { get: raise }),
  () => Object.create(pick([k.Tensor, k.GridSampleFuncOptions]).prototype),
  () => new k[pick(Object.keys(k.schema()))](),
  () => ({ data: hostile(), shape: [1, 1, 2, 2] }),
  () => ({ data: new Float32Array(4), shape: hostile() }),
  () => ({ data: new Float32Array(below(9)), shape: [1, 1, 2, 2] }),
  () => ({ data: new Float32Array(0), shape: [pick([0, 2 ** 31]), 2 ** 32, pick([0, 1]), 2 ** 32] }),
  () => ({ data: new Float32Array(1), shape: new Array(pick([16, 17, 65])).fill(1) }),
  () => ({ data: new Lying(pick([1, 4, 1e5])), shape: [1, 1, 2, 2] }),
  () => changed(image(), detach),
  () => changed(image(), ({ shape }) => shape.push(3)),
  () => changed(k.pin(image()), (pinned) => pinned.dispose()),
  () => image().to(pick(['float64', 'int64', 'int32', 'uint8'])),
  () => counting(...Array.from({ length: below(6) }, () => below(4))),
];
const hostile = () => pick(MAKERS)();

const codes = () => image().to('uint8');
/** A valid call of each function. */
const CALLS = {
  adaptiveMaxPool2d: () => [image(), { outputSize: [1, 2] }],
  adaptiveMaxPool2dWithIndices: () => [image(), { outputSize: 3 }],
  maxUnpool2d: () => [image(), image().to('int64'), { kernelSize: 2, stride: 2, padding: 0, outputSize: [4, 4] }],
  convTranspose2d: () => [image(), image(), { bias: counting(1), stride: 2, padding: [0, 1], groups: 1, dilation: 1 }],
  gridSample: () => [image(), image(), { mode: 'bicubic', paddingMode: 'border', alignCorners: true }],
  affineGrid: () => [counting(1, 2, 3), { size: [1, 1, 2, 2] }],
  poissonNllLoss: () => [image(), image(), { logInput: false, eps: 0.5, reduction: 'none' }],
  quantizedConcat: () => [1, [codes(), codes()], [0, -1], [1, 1]],
  quantize: () => [image(), 0, 3, { dtype: 'int32' }],
  dequantize: () => [codes(), 0, 3],
  fromImageData: () => [
    { data: new Uint8ClampedArray(8), width: 2, height: 1 },
    { range: [0, 2], mean: [1] },
  ],
  toImageData: () => [image(), { range: [0, 3] }],
};

/** The object and key of every argument, option and array item. */
function placesIn(parent) {
  const inner = (value) =>
    typeof value === 'object' && !(value instanceof k.Tensor) && !ArrayBuffer.isView(value) ? placesIn(value) : [];
  return Object.keys(parent).flatMap((key) => [[parent, key], ...inner(parent[key])]);
}

function assertSound(result) {
  if (result instanceof k.Tensor) {
    assert.equal(
      result.data.length,
      result.shape.reduce((count, size) => count * size, 1),
    );
  } else if (result?.output) {
    assertSound(result.output);
  }
}

/** Runs `body`, and says whether it returned. */
function survives(label, body) {
  try {
    assertSound(body());
    return true;
  } catch (error) {
    if (error !== mine) assert.ok(error instanceof k.KernletError, `${label}: ${error.stack}`);
    return false;
  } finally {
    assert.equal(k.memory().tensors, 0, label);
  }
}

const inScopes = (depth, body) => (depth ? k.scope(() => inScopes(depth - 1, body)) : body());

test('one bad value in a valid call, at any depth of scopes', () => {
  for (const [name, valid] of Object.entries(CALLS)) {
    const expected = k[name](...valid());
    let returned = 0;
    for (let round = 0; round < 800; round++) {
      const args = valid();
      const [parent, key] = pick(placesIn(args));
      const value = hostile();
      Object.defineProperty(parent, key, { get: below(20) ? () => value : raise });
      returned += survives(`${name}, round ${round}`, () => inScopes(below(3), () => k[name](...args)));
    }
    assert.ok(returned > 0 && returned < 800, name);
    assert.deepEqual(k[name](...valid()), expected);
  }
});

test('any arguments, to every export', () => {
  for (const [name, exported] of Object.entries(k)) {
    if (['init', 'KernletError'].includes(name)) continue;
    for (let round = 0; round < 150; round++) {
      const args = Array.from({ length: below(5) }, () => (below(3) ? hostile() : image()));
      survives(`${name}, round ${round}`, () => {
        const result = /^[A-Z]/.test(name) ? new exported(...args) : exported(...args);
        if (name === 'parameter') return Object.assign(new k.Module(), { result }).dispose();
        if (name === 'pin' || result instanceof k.Module) return result.dispose();
        return result;
      });
    }
  }
});

test('any value, to every setter and to the methods of a tensor', () => {
  const setters = Object.entries(k.schema()).flatMap(([name, fields]) => fields.map((field) => [name, field.name]));
  for (let round = 0; round < 4000; round++) {
    const [name, field] = pick(setters);
    survives(`${name}.${field}, round ${round}`, () => void new k[name]()[field](hostile())[field]());
    const method = pick(['to', 'write', 'read']);
    survives(`${method}, round ${round}`, () => k.scope(() => image().to('float32')[method](hostile())));
  }
});

test('where a tensor lives does not change the result', () => {
  const moved = (Memory) => (given) => {
    const Data = given.data.constructor;
    const data = new Data(new Memory(given.data.byteLength + 64), 8 * below(8), given.data.length);
    data.set(given.data);
    return { data, dims: given.shape, type: given.dtype };
  };
  const homes = [moved(ArrayBuffer), moved(SharedArrayBuffer), (given) => given.to(given.dtype), structuredClone];
  for (const [name, valid] of Object.entries(CALLS)) {
    for (let round = 0; round < 20; round++) {
      const args = valid();
      const result = k.scope(() => {
        for (const [parent, key] of placesIn(args)) {
          if (parent[key] instanceof k.Tensor) parent[key] = pick(homes)(parent[key]);
        }
        return k[name](...args);
      });
      assert.deepEqual(result, k[name](...valid()), name);
    }
  }
});

test('a getter may call Kernlet in the middle of a call', () => {
  const options = new k.ConvTranspose2dFuncOptions().stride(2).bias({
    shape: [1],
    get data() {
      for (let count = 0; count < 600; count++) new k.GridSampleFuncOptions();
      return k.adaptiveMaxPool2d(image(), 1).data;
    },
  });
  assert.deepEqual(
    k.convTranspose2d(image(), image(), options),
    k.convTranspose2d(image(), image(), { stride: 2, bias: k.tensor([3]) }),
  );
});
