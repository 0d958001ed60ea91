// tests/core/graph tries each fusion on random functions. These are about what JavaScript adds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { difference, ofLargest } from '../onnx/cases.mjs';
import { counting, refuses } from './support.mjs';

await k.init();

const assertClose = (got, want) => assert.equal(difference(got, want, ofLargest(1e-5)), undefined);

/** Gives a check that `fn`, compiled, twice gives its own answer, and is traced so many times for that. */
function counted(fn) {
  let count = 0;
  const fast = k.compile((x) => (count++, fn(x)));
  return (traces, x = k.randn([1, 2, 4, 4], { seed: 1 })) => {
    count = 0;
    for (let run = 0; run < 2; run++) assertClose(fast(x), fn(x));
    assert.equal(count, traces);
  };
}

class Block extends k.Module {
  conv = new k.Conv2d(2, 2, 3, { padding: 1, bias: false });
  rest = new k.Sequential(new k.BatchNorm2d(2), new k.LeakyReLU(0.1));
  gain = k.parameter(k.ones([1]));
  extras = [];
  shift = 0;
  calls = 0;
  forward(x) {
    this.calls++;
    const y = this.rest.forward(this.conv.forward(x)).mul(this.gain).add(x).add(this.shift);
    return this.extras.reduce((value, layer) => layer.forward(value), y);
  }
}

test('it gives arrays and objects of results, each with elements of its own', () => {
  const constant = k.ones([1]);
  const fast = k.compile((a, b) => {
    const sum = a.add(b);
    return { sum, more: [sum, a, constant, null], top: sum.topk(1) };
  });
  for (const shift of [10, 20]) {
    const { sum, more, top } = fast(counting(2), { data: Float32Array.of(shift), shape: [1] });
    assert.deepEqual(
      more.map((part) => part?.toArray()),
      [sum.toArray(), [0, 1], [1], undefined],
    );
    assert.deepEqual([sum.toArray(), top.indices.item()], [[shift, shift + 1], 1]);
    more[2].data.fill(0);
  }
  assert.deepEqual(
    [counting(2), counting(0)].map(k.compile((x) => x.add(1))).map((y) => y.toArray()),
    [[1, 2], []],
  );
});

test('fused steps put NaN and infinity where separate ones do', () => {
  const x = k.randn([1, 8, 17, 19], { seed: 2 });
  [NaN, Infinity, -Infinity].forEach((value, index) => (x.data[40 + 700 * index] = value));
  const norm = new k.BatchNorm2d(8);
  const theta = k.tensor([0.9, 0.2, 0, -0.1, 1.1, 0], [1, 2, 3]);
  for (const mode of ['constant', 'reflect', 'replicate', 'circular']) {
    for (const groups of [1, 2, 8]) {
      const [down, up] = [
        new k.Conv2d(8, 8, 3, { stride: 2, groups }),
        new k.ConvTranspose2d(8, 8, 3, { stride: 2, groups }),
      ];
      counted((image) => {
        const small = norm.forward(down.forward(k.pad(image, [1, 1, 0, 0], { mode }))).relu();
        const large = up.forward(small).narrow(3, 0, 19).add(image).tanh();
        const grid = k.affineGrid(theta.add(image.flatten().narrow(0, 0, 1).div(100)), image.shape);
        return k.cat([k.cat([large, large], 1), k.gridSample(large, grid)], 1);
      })(1, x);
    }
  }
});

const changes = {
  loadStateDict: (block, other) => block.loadStateDict(other.stateDict()),
  'a write': (block) => block.conv.weight.write(counting(36).data),
  'a write to statistics': (block) => block.rest[0].runningVar.write([4, 9]),
  'a write to its own parameter': (block) => block.gain.write([3]),
  'a write to data': (block) => block.conv.weight.data.fill(2),
  'a new weight': (block, other) => (block.conv.weight = other.conv.weight),
  'a bias that it lacked': (block) => (block.conv.bias = k.ones([2])),
  'another submodule': (block, other) => (block.conv = other.conv),
  'another layer with no weights': (block) => (block.rest[1] = new k.Tanh()),
  'an appended layer': (block) => block.rest.append(new k.Sigmoid()),
  'a layer in a list': (block) => block.extras.push(new k.Sigmoid()),
  'an option': (block) => (block.rest[1].negativeSlope = 0.5),
  'a plain tensor in a field': (block) => (block.gain = k.full([1], 4)),
  'a number in a field': (block) => (block.shift = 1),
};
for (const [name, change] of Object.entries(changes)) {
  test(`it follows ${name}, for every shape`, () => {
    const [block, other] = [new Block(), new Block()];
    const follows = counted((x) => block.forward(x));
    for (let round = 0; round < 2; round++) {
      follows(1);
      follows(1, counting(1, 2, 3, 3));
      follows(0);
      if (round === 0) change(block, other);
    }
  });
}

test('it follows the fields of a module whose forward it does not call', () => {
  class Settings {
    gain = 1;
  }
  class Holder extends k.Module {
    scale = k.parameter(k.ones([1]));
    power = 1;
  }
  class Coder extends k.Module {
    offset = k.ones([1]);
    holder = new Holder();
    settings = new Settings();
    mean = new Float32Array([0]);
    forward = (x) => this.encode(x);
    encode(x) {
      const { holder, settings, mean } = this;
      return x.mul(holder.scale).pow(holder.power).add(this.offset).mul(settings.gain).sub(mean[0]);
    }
  }
  const coder = new Coder();
  const follows = counted((x) => coder.forward(x));
  follows(1);
  for (const change of [
    () => (coder.offset = k.full([1], 3)),
    () => (coder.holder.scale = k.full([1], 2)),
    () => (coder.holder.power = 2),
    () => (coder.settings.gain = 4),
    () => (coder.mean[0] = 5),
  ]) {
    change();
    follows(1);
  }
});

test('it follows a Set, a key that is renamed, and a forward that is assigned', () => {
  class Switched extends k.Module {
    flags = new Set();
    gains = { high: 2 };
    forward(x) {
      return (this.flags.has('negative') ? x.neg() : x).mul(this.gains.high ?? 1);
    }
  }
  const switched = new Switched();
  const follows = counted((x) => switched.forward(x));
  follows(1);
  for (const change of [
    () => switched.flags.add('negative'),
    () => delete Object.assign(switched.gains, { low: 2 }).high,
    () => (switched.forward = (x) => x.abs()),
  ]) {
    change();
    follows(1);
  }
});

test('it follows a default that forward has set', () => {
  class Lazy extends k.Module {
    forward(x) {
      return x.mul((this.gain ??= 1));
    }
  }
  const lazy = new Lazy();
  const follows = counted((x) => lazy.forward(x));
  follows(1);
  lazy.gain = 3;
  follows(1);
});

test('a module that holds its own compiled function frees that too', () => {
  class Fast extends k.Module {
    linear = new k.Linear(64, 64);
    fast = k.compile((x) => this.linear.forward(x));
  }
  const before = k.memory().bytes;
  const model = new Fast();
  model.fast(k.ones([1, 64]));
  model.dispose();
  assert.equal(k.memory().bytes, before);
});

test('it follows arrays that are written to at any time', () => {
  const block = new Block();
  const [weights, plain, foreign] = [block.conv.weight.data, k.ones([4]), { data: Float32Array.of(1), dims: [1] }];
  const read = k.ones([1]);
  const follows = counted((x) => k.mul(block.forward(x).mul(plain), foreign).add(read.item()));
  follows(1);
  for (const array of [weights, plain.data, foreign.data, read.data]) {
    array[0] = 5;
    follows(1);
  }
  plain.data = new Float32Array(4);
  follows(1);
});

test('it follows a pin, a builder and a model that is replaced', () => {
  const [scale, options] = [k.pin(k.ones([1])), new k.InterpolateFuncOptions().scaleFactor([2, 2])];
  let block = new Block();
  const follows = counted((x) => k.interpolate(block.forward(x), options).mul(scale.exp()));
  follows(1);
  for (const change of [() => scale.write([2]), () => options.mode('bilinear'), () => (block = new Block())]) {
    change();
    follows(1);
  }
  scale.dispose();
  refuses(() => follows(1), /has been disposed/);
});

test('other work does not make it trace again', () => {
  const block = new Block();
  const [first, second] = [counted((x) => block.forward(x)), counted((x) => block.forward(x).neg())];
  const frame = k.pin(counting(1, 2, 4, 4));
  for (const traces of [1, 0, 0]) {
    first(traces, frame.write(k.rand([32]).data));
    k.scope(() => second(traces, frame.mul(2)));
    k.writeNpz(block.stateDict());
  }
});

test('a module may keep a constant that it makes once', () => {
  class Ramp extends k.Module {
    forward(x) {
      return x.add((this.ramp ??= k.arange(4)));
    }
  }
  const ramp = new Ramp();
  const follows = counted((x) => ramp.forward(x));
  follows(1);
  ramp.ramp.data[0] = 9;
  follows(1);
});

test('it keeps eight plans, which share a captured weight', () => {
  const weight = k.randn([100, 100]);
  const follows = counted((x) => x.matmul(weight));
  const before = k.memory().bytes;
  for (let rows = 1; rows <= 9; rows++) follows(1, counting(rows, 100));
  assert.equal(k.memory().bytes - before, 40_000);
  follows(0, counting(2, 100));
  follows(1, counting(1, 100));
  follows(0, counting(9, 100));
});

test('it draws anew at each call', () => {
  const noisy = (x) => x.add(k.randn([4]));
  const draws = (fn) => (k.manualSeed(1), [1, 2].map(() => fn(counting(4)).toArray()));
  assert.deepEqual(draws(k.compile(noisy)), draws(noisy));
});

test('a compiled function may call another, and open a scope', () => {
  const shift = k.pin(k.ones([1]));
  const inner = k.compile((x) => x.add(shift));
  const follows = counted((x) => k.scope(() => inner(inner(x).mul(2))));
  follows(1);
  shift.write([3]);
  follows(1);
});

test('what a replay could not repeat is refused, and everything works after it', () => {
  let kept;
  const pinned = k.pin(k.ones([2]));
  const works = counted((x) => x.relu());
  works(1);
  const before = k.memory().tensors;
  const noValues = /has no values, since it depends on an input/;
  for (const [fn, message] of [
    [(x) => x.sum().item(), noValues],
    [(x) => x.data, noValues],
    [(x) => x.toArray(), noValues],
    [(x) => k.nonzero(x), noValues],
    [(x) => x.write([1, 2]), noValues],
    [(x) => k.writeNpy(x), noValues],
    [(x) => k.toImageData(x.reshape([1, 1, 2])).data, noValues],
    [(x) => k.interpolate(x.reshape([1, 1, 1, 2]), { size: [1, 2], out: k.zeros([1, 1, 1, 2]) }), /expected no out/],
    [(x) => ((kept = x.neg()), 1), /expected the result to be a tensor/],
    [(x) => x.add(kept), /ended with that trace/],
    [async (x) => x, /synchronous/],
    [(x) => k.compile((y) => y).inspect(x), /being traced/],
  ]) {
    refuses(() => k.compile(fn)(pinned), message);
    works(0);
  }
  refuses(() => k.compile((x) => x)(2), /^compile: expected .*a tensor/);
  refuses(() => k.compile('x'), /a function/);
  assert.throws(() => k.compile((x) => x.missing())(pinned), TypeError);
  assert.equal(k.memory().tensors, before);
});

test('inspect gives each step, under the key of its module', () => {
  const block = new Block();
  const x = counting(1, 2, 4, 4);
  const steps = k.compile((image) => block.forward(image)).inspect(x);
  assert.deepEqual(
    steps.map(({ name, op, inputNames }) => [name, op, inputNames[0]]),
    [
      ['conv', 'conv2d', 'input0'],
      ['rest.0', 'batchNorm', 'conv'],
      ['rest.1', 'leakyRelu', 'rest.0'],
      ['mul#4', 'mul', 'rest.1'],
      ['add#5', 'add', 'mul#4'],
      ['add#6', 'add', 'add#5'],
    ],
  );
  assert.deepEqual(
    [steps[0].options.padding, steps[2].options.negativeSlope, steps[5].options.other],
    [[1, 1], 0.1, 0],
  );
  assertClose(steps[0].output, block.conv.forward(x));
  assertClose(steps[5].output, block.forward(x));
});

test('dispose frees its plans, and leaves what it reads', () => {
  const scale = k.pin(counting(100));
  const before = k.memory().bytes;
  const fast = k.compile((x) => x.mul(scale.neg()).sum());
  assert.equal(fast(k.ones([100])).item(), -4950);
  assert.ok(k.memory().bytes > before);
  fast.dispose();
  fast.dispose();
  assert.equal(k.memory().bytes, before);
  refuses(() => fast(scale), 'compile: the function has been disposed');
});
