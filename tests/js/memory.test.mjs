import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { runInNewContext } from 'node:vm';
import {
  adaptiveMaxPool2d,
  adaptiveMaxPool2dWithIndices,
  ConvTranspose2dFuncOptions,
  init,
  memory,
  pin,
  scope,
  tensor,
} from 'kernlet';
import { counting, refuses } from './support.mjs';

await init();
const x = counting(1, 4, 4);
const pool = (input, size = 2) => adaptiveMaxPool2d(input, size);
const POOLED = new Float32Array([5, 7, 13, 15]);

afterEach(() => assert.deepEqual([memory().tensors, memory().bytes], [0, 0]));

test('a plain result has a buffer of its own', () => {
  const { data } = pool(x);
  assert.deepEqual(data, POOLED);
  assert.equal(data.buffer.byteLength, 16);
});

test('a scope keeps its results in WebAssembly memory, and frees them', () => {
  let escaped;
  const result = scope(() => {
    escaped = pool(x);
    assert.deepEqual([memory().tensors, memory().bytes], [1, 16]);
    assert.deepEqual(escaped.data, POOLED);
    return pool(escaped, 1);
  });
  assert.equal(result.item(), 15);
  assert.equal(result.data, result.data);
  refuses(() => escaped.data, /disposed when its scope ended; return it from the scope, or pin\(\) it/);
  refuses(() => pool(escaped), /^adaptiveMaxPool2d: input was disposed when its scope ended/);
});

test('a scope copies out whatever is returned, at any depth', () => {
  const result = scope(() => {
    const twice = pool(x);
    const nested = { list: [twice, twice], pair: adaptiveMaxPool2dWithIndices(x, 2), map: new Map([[1, pool(x)]]) };
    nested.self = nested;
    return Object.freeze(nested);
  });
  for (const found of [...result.list, result.pair.output, result.map.get(1)]) assert.deepEqual(found.data, POOLED);
  assert.deepEqual(result.pair.indices.data, new BigInt64Array([5n, 7n, 13n, 15n]));
  assert.equal(
    scope(() => pool(x, 1).item()),
    15,
  );
});

test('a scope finds a returned tensor wherever it is held', () => {
  const holders = [
    [(t) => new Map([[t, 1]]), (map) => [...map.keys()][0]],
    [(t) => runInNewContext('new Map()').set(1, t), (map) => map.get(1)],
    [(t) => new Set([t]), (set) => [...set][0]],
    [(t) => new ConvTranspose2dFuncOptions().bias(t), (builder) => builder.bias()],
    [(t) => Object.assign([1], { t }), (array) => array.t],
    [(t) => Object.assign(() => 1, { t }), (fn) => fn.t],
    [(t) => Object.create({ t }), (object) => object.t],
    [(t) => [...Array(5000), t], (array) => array.at(-1)],
    [Object.freeze, (t) => t],
  ];
  for (const [hold, find] of holders) assert.deepEqual(find(scope(() => hold(pool(x)))).data, POOLED);
});

test('scopes nest, and free on a throw', () => {
  const mine = new Error('mine');
  const failing = () => {
    pool(x);
    throw mine;
  };
  scope(() => {
    const outer = pool(x);
    assert.throws(() => scope(failing), mine);
    assert.equal(
      scope(() => outer),
      outer,
    );
    assert.deepEqual(scope(() => pool(x)).data, POOLED);
    assert.equal(memory().tensors, 1);
  });
  assert.throws(() => scope(() => scope(failing)), mine);
});

test('an async function is refused', () => {
  let ran = false;
  refuses(() => scope(async () => (ran = true)), /expected a synchronous function/);
  assert.equal(ran, false);
  refuses(() => scope(() => Promise.resolve(pool(x))), /expected a synchronous function/);
  refuses(() => scope(), 'scope: expected fn to be a function, got undefined');
});

test('a pinned tensor outlives scopes, until it is disposed of', () => {
  const pinned = scope(() => pin(pool(x)));
  assert.deepEqual([memory().tensors, memory().bytes], [1, 16]);
  assert.deepEqual(pinned.data, POOLED);
  pinned.dispose();
  pinned[Symbol.dispose]();
  for (const use of [(t) => t.data, (t) => t.toArray(), (t) => t.write(POOLED), (t) => t.to('int32'), pool, pin]) {
    refuses(() => use(pinned), /has been disposed$/);
  }
});

test('write and read reuse buffers, and check them', () => {
  const frame = pin(tensor([0, 0, 0, 0], [1, 2, 2]));
  const into = new Float32Array(4);
  assert.equal(frame.write(POOLED).read(into), into);
  assert.deepEqual(into, POOLED);
  assert.equal(pool(frame.write([1, 8, 2, 3]), 1).item(), 8);
  refuses(
    () => frame.write(new Float32Array(3)),
    'write: expected a typed array of 4 float32 elements, got 3 of float32',
  );
  refuses(() => frame.read(new Float64Array(4)), /got 4 of float64$/);
  refuses(() => frame.read([0, 0, 0, 0]), /got \[0, 0, 0, 0\]$/);
  frame.dispose();
});

test('writing to a tensor changes no other', () => {
  const first = pin(tensor([1, 2]));
  const second = pin(first);
  scope(() => {
    const same = first.to('float32');
    first.write([3, 4]);
    assert.deepEqual(same.toArray(), [1, 2]);
    same.write([5, 6]);
  });
  assert.deepEqual(
    [first.toArray(), second.toArray()],
    [
      [3, 4],
      [1, 2],
    ],
  );
  first.dispose();
  second.dispose();
});

test('tensors survive growth of the heap', () => {
  const pinned = pin(x);
  const before = memory().heapBytes;
  const large = new Float32Array(before / 4);
  large[large.length - 1] = 3;
  assert.equal(pool(tensor(large, [1, 1024, large.length / 1024]), 1).item(), 3);
  assert.ok(memory().heapBytes > before);
  assert.deepEqual(pinned.data, x.data);
  pinned.dispose();
});

test('a tensor that a later getter frees or detaches is refused', () => {
  const sizeAfter = (damage) => ({
    get outputSize() {
      damage();
      return 1;
    },
  });
  const pinned = pin(x);
  refuses(
    () =>
      pool(
        pinned,
        sizeAfter(() => pinned.dispose()),
      ),
    /input has been disposed/,
  );
  const plain = counting(1, 2, 2);
  const detach = () => structuredClone(plain.data, { transfer: [plain.data.buffer] });
  refuses(() => pool(plain, sizeAfter(detach)), /input was detached or resized/);
});
