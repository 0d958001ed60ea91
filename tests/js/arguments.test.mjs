// Whatever a caller gives is honoured or refused.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import * as trace from 'kernlet/trace';
import { counting, inFreshProcess, refuses } from './support.mjs';

await k.init();
const x = counting(1, 1, 2, 2);
const isClass = (value) => /^class\b/.test(Function.prototype.toString.call(value));
const MODULES = [
  new k.AdaptiveMaxPool2d(1),
  new k.MaxUnpool2d(1),
  new k.PoissonNLLLoss(),
  new k.ConvTranspose2d(1, 1, 1),
];

test('every function and method refuses an argument after its last', async () => {
  const functions = Object.entries({ ...k, ...trace }).filter(([name, value]) => !isClass(value) && name !== 'init');
  const methods = [x, ...MODULES].flatMap((owner) =>
    ['forward', 'forwardWithIndices', 'to', 'item', 'toArray', 'read', 'write', 'sum', 'size', 'loadStateDict']
      .filter((name) => name in owner)
      .map((name) => [name, owner[name].bind(owner)]),
  );
  assert.ok(functions.length > 50 && methods.length === 16);
  const image = { data: new Uint8Array(4), width: 1, height: 1 };
  for (const [name, fn] of [...functions, ...methods]) {
    const own = Array.from({ length: fn.length }, () => (name === 'fromImageData' ? image : x));
    refuses(() => fn(...own, { alpha: 2 }), /no argument|to be the last argument/);
  }
  refuses(() => k.mul(x, x, 2), 'mul: expected no argument after other, got 2');
  refuses(() => k.add(x, x, 2), 'add: expected options to be a plain object, got 2');
  await assert.rejects(k.init({}, { threads: 2 }), /to be the last argument/);
  refuses(() => new k.Tensor(new Float32Array(1), [1], 'int64'), /no argument after shape/);
  refuses(() => k.poissonNllLossBackward(1, x, x, { only: ['input'] }, { only: ['target'] }), /twice/);
});

test('a function can be the callback of map or reduce', () => {
  const list = [k.tensor([-1, 2]), k.tensor([3, -4]), k.tensor([-100, 0])];
  const arrays = (tensors) => tensors.map((t) => t.toArray());
  assert.deepEqual(arrays(list.map(k.relu)), [
    [0, 2],
    [3, 0],
    [0, 0],
  ]);
  assert.deepEqual(list.reduce(k.add).toArray(), [-98, -2]);
  assert.deepEqual(list.map(k.leakyRelu)[2].toArray(), [-1, 0]);
  assert.deepEqual(arrays(list.map(k.writeNpy).map(k.readNpy)), arrays(list));
  assert.deepEqual(
    [
      [x, x],
      [x, x],
    ].map(k.cat)[1].shape,
    [2, 1, 2, 2],
  );
  refuses(() => k.conv2d(x, x, 0, [1, 1]), /last argument/);
});

test('an assignment to a builder or a module sets an option or is refused, in sloppy code too', () => {
  const assign = new Function('target', 'key', 'value', 'target[key] = value');
  for (const name of Object.keys(k.schema())) refuses(() => assign(new k[name](), 'nonsense', 1), /unknown option/);
  for (const module of MODULES) refuses(() => assign(module, 'nonsense', 1), /unknown option "nonsense"/);
  refuses(() => assign(new k.GridSampleFuncOptions(), 'padding_mode', 'border'), /did you mean "paddingMode"/);

  const loss = new k.PoissonNLLLoss();
  loss.reduction = 'sum';
  assert.deepEqual([loss.reduction, loss.forward(k.zeros([3]), k.zeros([3])).item()], ['sum', 3]);
  refuses(() => (loss.reduction = 'total'), /expected reduction to be/);
  const layer = MODULES.at(-1);
  assert.deepEqual(layer.stride, [1, 1]);
  refuses(() => assign(layer, 'stride', 2), /fixed/);
  refuses(() => assign(layer, 'options', {}), /fixed/);
});

test('an int64 keeps all its bits', () => {
  const odd = 2n ** 53n + 1n;
  const zero = k.zeros([1], 'int64');
  for (const result of [k.add(zero, odd), k.sub(odd, zero), k.full([1], odd, 'int64'), k.clamp(zero, odd)]) {
    assert.equal(result.data[0], odd);
    refuses(() => result.item(), /cannot hold 9007199254740993 exactly/);
    refuses(() => result.toArray(), /cannot hold/);
  }
  assert.equal(k.full([], -(2n ** 63n), 'int64').item(), -(2 ** 63));
  assert.equal(k.full([], odd, 'float64').item(), 2 ** 53);
  refuses(() => k.full([], 2n ** 63n, 'int64'), /int64/);
  refuses(() => k.full([], odd, 'int32'), /fit int32/);
  refuses(() => k.zeros([odd]), /an integer/);
});

test('random numbers differ between processes unless they are seeded', async () => {
  const draw = () =>
    inFreshProcess(`
      import * as k from 'kernlet';
      await k.init();
      const draw = () => [k.randn([3]), ...[1, 2].map(() => new k.ConvTranspose2d(1, 1, 2).weight)].map((t) => t.data.join());
      const free = draw();
      k.manualSeed(2n ** 60n + 1n);
      console.log(JSON.stringify({ free, seeded: draw() }));`);
  const [first, second] = await Promise.all([draw(), draw()]);
  assert.equal(new Set([...first.free, ...second.free, ...first.seeded]).size, 9);
  assert.deepEqual(first.seeded, second.seeded);
  refuses(() => k.manualSeed(0.5), /an integer/);
});

test('an explicit seed is that of SplitMix64, whatever the global one', () => {
  // The first output of SplitMix64 from the seed 0.
  const uniform = Number(0xe220a8397b1dcdafn >> 11n) / 2 ** 53;
  k.manualSeed(5);
  const layer = new k.ConvTranspose2d({ inChannels: 1, outChannels: 1, kernelSize: 1, seed: 0 });
  assert.equal(layer.weight.item(), Math.fround(2 * uniform - 1));
});
