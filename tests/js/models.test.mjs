// Modules that users subclass. The layers' values are checked in C++, and whole models in tests/examples.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as k from 'kernlet';
import { counting, refuses } from './support.mjs';

await k.init();
afterEach(() => assert.equal(k.memory().tensors, 0));

class Block extends k.Module {
  conv = new k.Conv2d(1, 2, 3, { padding: 1, bias: false });
  norm = new k.BatchNorm2d(2);
  heads = [new k.Sequential(new k.Conv2d(2, 1, 1), new k.ReLU())];
  gain = k.parameter(k.ones([1]));
  forward(x) {
    return this.heads[0].forward(this.norm.forward(this.conv.forward(x)).relu()).mul(this.gain);
  }
}

const SHAPES = {
  'conv.weight': [2, 1, 3, 3],
  'norm.weight': [2],
  'norm.bias': [2],
  'norm.running_mean': [2],
  'norm.running_var': [2],
  'heads.0.0.weight': [1, 2, 1, 1],
  'heads.0.0.bias': [1],
  gain: [1],
};
const filled = (value, prefix = '') =>
  Object.fromEntries(Object.entries(SHAPES).map(([key, shape]) => [prefix + key, k.full(shape, value)]));
const pixel = k.ones([1, 1, 1, 1]);
/** What a Block whose tensors all hold `v` gives for one pixel of 1. */
const expected = (v) => (2 * v * v + v) * v;

function using(module, body) {
  try {
    return body(module);
  } finally {
    module.dispose();
  }
}

test("fields give PyTorch's keys and the tree", () => {
  using(new Block(), (block) => {
    const shapes = Object.entries(block.stateDict()).map(([key, { shape }]) => [key, shape]);
    assert.deepEqual(shapes, Object.entries(SHAPES));
    const lines = [
      'Block(',
      '  (conv): kernlet::nn::Conv2d(1, 2, kernel_size=[3, 3], stride=[1, 1], padding=[1, 1], bias=false)',
      '  (norm): kernlet::nn::BatchNorm2d(2, eps=1e-05, momentum=0.1, affine=true, track_running_stats=true)',
      '  (heads.0): Sequential(',
      '    (0): kernlet::nn::Conv2d(2, 1, kernel_size=[1, 1], stride=[1, 1])',
      '    (1): kernlet::nn::ReLU()',
      '  )',
      ')',
    ];
    assert.equal(String(block), lines.join('\n'));
  });
});

test('objects and Maps serve as a ModuleDict, and a reference to the parent is not followed', () => {
  const model = new k.Module();
  model.dict = { a: new k.PReLU(), map: new Map([['b', new k.PReLU()]]) };
  model.named = new k.Sequential({ first: new k.PReLU() });
  model.named.parent = { model };
  model.constant = k.ones([1]);
  using(model, () => {
    assert.deepEqual(Object.keys(model.stateDict()), ['dict.a.weight', 'dict.map.b.weight', 'named.first.weight']);
    assert.equal(String(model).split('\n').length, 7);
  });
});

test('a load takes effect, converts, copies, and keeps the tensors that were handed out', () => {
  using(new Block(), (block) => {
    const { weight } = block.conv;
    const bias = block.norm.bias.data;
    block.forward(pixel);
    const tensors = { ...filled(2, 'model.'), 'model.norm.num_batches_tracked': k.zeros([], 'int64'), epoch: pixel };
    tensors['model.gain'] = k.full([1], 2, 'float64');
    assert.deepEqual(block.loadStateDict(tensors, { prefix: 'model.' }), { missingKeys: [], unexpectedKeys: [] });
    tensors['model.conv.weight'].data.fill(NaN);
    assert.equal(block.forward(pixel).item(), expected(2));
    assert.deepEqual([weight.toArray()[0][0][0][0], bias[0], block.gain.dtype], [2, 2, 'float32']);

    using(new Block(), (copy) => {
      copy.loadStateDict(new Map(Object.entries(block.stateDict())));
      block.gain.write([1]);
      assert.deepEqual([block.forward(pixel).item(), copy.forward(pixel).item()], [expected(2) / 2, expected(2)]);
    });
  });
});

test('a load that does not fit lists every fault, and changes nothing', () => {
  using(new Block(), (block) => {
    block.loadStateDict(filled(4));
    const before = block.forward(pixel).item();
    const { gain, ...faulty } = { ...filled(2), 'norm.bias': k.zeros([3]), extra_key: pixel };
    refuses(
      () => block.loadStateDict(faulty),
      /missing \(1\): "gain"\n {2}unexpected \(1\): "extra_key"\n {2}of another shape \(1\): "norm.bias" is \[3\] for the module's \[2\]$/,
    );
    refuses(() => block.loadStateDict(filled(2, 'module.')), /with the prefix "module\.", 8 of its 8 keys/);
    refuses(
      () => block.loadStateDict(filled(2, 'module.'), { strict: false }),
      /must find a key; with the prefix "module\."/,
    );
    refuses(() => block.loadStateDict({ tensors: filled(2) }), /readTorch\(bytes\)\.tensors/);
    refuses(() => block.loadStateDict(filled(2), { stric: false }), /did you mean "strict"/);
    refuses(() => block.loadStateDict({ ...filled(2), gain: { data: [], shape: [1] } }), /"gain"/);
    assert.equal(block.forward(pixel).item(), before);

    const leftOut = block.loadStateDict({ gain, other: gain }, { strict: false });
    assert.deepEqual([leftOut.missingKeys.length, leftOut.unexpectedKeys], [7, ['other']]);
    assert.equal(block.forward(pixel).item(), before / 2);
  });
});

test('a forward frees its intermediates, and inside another copies nothing', () => {
  const live = [];
  class Inner extends k.Module {
    forward(x) {
      return x.add(1).mul(2).relu();
    }
  }
  class Outer extends k.Module {
    inner = new Inner();
    chain = new k.Sequential(
      new Inner(),
      new Inner(),
      new (class extends k.Module {
        forward(x) {
          live.push(k.memory().tensors);
          return x;
        }
      })(),
    );
    forward(x) {
      const y = this.inner.forward(x);
      live.push(k.memory().tensors);
      return { y, z: this.chain.forward(y) };
    }
  }
  const { y, z } = new Outer().forward(k.zeros([1]));
  assert.deepEqual([y.item(), z.item(), live], [2, 14, [1, 2]]);
});

test('what a forward stores or adds to an argument outlives it, and what it throws leaves nothing behind', () => {
  let escaped;
  class Recurrent extends k.Module {
    state = k.zeros([1]);
    forward(x, history) {
      escaped = x.neg();
      this.state = this.state.add(x);
      history.push(this.state.mul(10));
      return history.length > 2 ? x.unsqueeze(5) : x.clone();
    }
  }
  const [model, history] = [new Recurrent(), []];
  model.forward(k.ones([1]), history);
  k.scope(() => void model.forward(k.ones([1]), [history[0]]));
  assert.deepEqual([model.state.item(), history[0].item()], [2, 10]);
  refuses(() => escaped.item(), /was freed when the forward\(\) that made it ended/);
  refuses(() => model.forward(k.ones([1]), [1, 2]), /^unsqueeze/);
});

test('what a forward stores in another module outlives it', () => {
  class Cache extends k.Module {
    grid() {
      return (this.made ??= k.arange(2));
    }
  }
  class Shifter extends k.Module {
    caches = [new Cache()];
    forward(x, given) {
      this.caches[0].last = x.neg();
      return x.add(this.caches[0].grid()).add(given.grid());
    }
  }
  const [model, given] = [new Shifter(), new Cache()];
  for (let run = 0; run < 2; run++) assert.deepEqual(model.forward(k.ones([2]), given).toArray(), [1, 3]);
  assert.deepEqual(model.caches[0].last.toArray(), [-1, -1]);
});

test("a layer takes PyTorch's required arguments in order, and can be subclassed", () => {
  const x = counting(1, 1, 2, 2);
  const values = (layer) => using(layer, () => [...layer.forward(x).data]);
  assert.deepEqual(values(new k.ConstantPad2d([1, 0, 0, 0], 9)), [9, 0, 1, 9, 2, 3]);
  assert.deepEqual(values(new k.MaxPool2d(2, { stride: 1, padding: [0, 1] })), [2, 3, 3]);
  assert.deepEqual(values(new k.Upsample({ scaleFactor: [1, 2] })), [0, 0, 1, 1, 2, 2, 3, 3]);
  assert.deepEqual(values(new k.Dropout(0.9)), [0, 1, 2, 3]);
  refuses(() => new k.Conv2d(1, 1, 3, 2), /argument 4 is not expected/);
  refuses(() => new k.Conv2d(1, 1, 3, { kernelSize: 1 }), /kernelSize once/);
  refuses(() => new k.Linear(1), /expected the option "outFeatures"/);
  refuses(() => new k.Sequential(k.relu), /a module with a forward method, got a function/);

  class Doubled extends k.Conv2d {
    constructor() {
      super(1, 1, 1, { bias: false });
      this.factor = k.parameter(k.full([1], 2));
    }
    forward(input) {
      return super.forward(input).mul(this.factor);
    }
  }
  const doubled = new Doubled();
  doubled.loadStateDict({ weight: k.full([1, 1, 1, 1], 3), factor: k.full([1], 2) });
  assert.deepEqual(values(doubled), [0, 6, 12, 18]);
});

test('every layer can be made, printed and run', () => {
  const required = { inChannels: 4, outChannels: 4, inFeatures: 4, outFeatures: 4, numFeatures: 4, numChannels: 4 };
  const layers = Object.entries(k).filter(([, Class]) => Class.prototype instanceof k.Module && Class !== k.Sequential);
  assert.ok(layers.length > 40);
  const ARGUMENTS = { Upsample: [{ scaleFactor: 2 }], LayerNorm: [4], MaxUnpool2d: [2] };
  for (const [name, Class] of layers) {
    const shared = name.replace(/^(Batch|Instance)Norm.*/, '$1Norm').replace(/^(?!Constant).*Pad2d/, 'Pad2d');
    const fields = k.schema()[`${shared}Options`]?.filter((field) => field.required) ?? [];
    using(new Class(...(ARGUMENTS[name] ?? fields.map((field) => required[field.name] ?? 2))), (layer) => {
      const input = name === 'BatchNorm1d' ? counting(2, 4) : k.rand([1, 4, 4, 4]);
      const second = { MaxUnpool2d: [k.zeros(input.shape, 'int64')], PoissonNLLLoss: [input] }[name] ?? [];
      assert.ok(layer.forward(input, ...second).data.every(Number.isFinite), name);
      assert.ok(String(layer).startsWith(`kernlet::nn::${name}(`), name);
    });
  }
});
