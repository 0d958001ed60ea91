import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import * as k from 'kernlet';
import { counting, refuses } from './support.mjs';

await k.init();

test('pooling and unpooling', () => {
  const x = counting(1, 2, 4);
  const pool = new k.AdaptiveMaxPool2d([1, 2]);
  const { output, indices } = pool.forwardWithIndices(x);
  assert.deepEqual([pool.forward(x).toArray(), indices.toArray()], [[[[5, 7]]], [[[5, 7]]]]);
  const restored = new Float32Array([0, 0, 0, 0, 0, 5, 0, 7]);
  assert.deepEqual(new k.MaxUnpool2d(2).forward(output, indices).data, restored);
  assert.deepEqual(new k.MaxUnpool2d().forward(output, indices, { outputSize: [2, 4] }).data, restored);
  assert.match(String(pool), /AdaptiveMaxPool2d\(output_size=\[1, 2\]\)/);
  refuses(() => new k.AdaptiveMaxPool2d(), 'AdaptiveMaxPool2d: expected the option "outputSize", got none');
  refuses(() => pool.forward(counting(2)), /^AdaptiveMaxPool2d\.forward: /);
});

test('a module has its own copy of the options, which can be changed', () => {
  const given = new k.PoissonNLLLossOptions().reduction('sum');
  const loss = new k.PoissonNLLLoss(given);
  given.reduction('none');
  // exp(0) - target * 0 is 1 for each element.
  const args = [k.tensor([0, 0, 0]), k.tensor([1, 2, 3])];
  assert.equal(loss.forward(...args).item(), 3);
  loss.options.reduction('mean');
  assert.equal(loss.forward(...args).item(), 1);
  refuses(() => new k.PoissonNLLLoss({ log_input: true }), /^PoissonNLLLoss: .*did you mean "logInput"/);
});

test('ConvTranspose2d starts from its seed', () => {
  const options = { inChannels: 8, outChannels: 20, kernelSize: [2, 3], groups: 2 };
  const layers = [1, 1, 2].map((seed) => new k.ConvTranspose2d({ ...options, seed }));
  const [first, same, other] = layers.map((layer) => layer.weight);
  assert.deepEqual(first.shape, [8, 10, 2, 3]);
  assert.deepEqual(first, same);
  assert.notDeepEqual(first, other);
  assert.ok(first.data.every((value) => Math.abs(value) <= 1 / Math.sqrt(60)));
  for (const layer of layers) layer.dispose();
});

test('ConvTranspose2d takes weights and an output size, and is disposed of', () => {
  const layer = new k.ConvTranspose2d(new k.ConvTranspose2dOptions(1, 1, [1, 3]).stride([1, 2]).padding([0, 1]));
  const x = k.tensor([1, 2, 3], [1, 1, 3]);
  layer.weight = k.tensor([1, 10, 100], [1, 1, 1, 3]);
  layer.bias = k.tensor([0.5]);
  assert.deepEqual(layer.forward(x).toArray(), [[[10.5, 102.5, 20.5, 203.5, 30.5]]]);
  layer.bias = null;
  assert.equal(layer.bias, null);
  assert.deepEqual(layer.forward(x, { outputSize: [1, 6] }).toArray(), [[[10, 102, 20, 203, 30, 300]]]);
  assert.deepEqual(layer.options.stride(), [1, 2]);
  assert.match(String(layer), /ConvTranspose2d\(1, 1, kernel_size=\[1, 3\]/);
  refuses(() => layer.options.stride(1), /fixed; make a new module/);
  refuses(() => (layer.weight = k.tensor([1])), /^ConvTranspose2d\.weight/);
  layer.dispose();
  layer.dispose();
  refuses(() => layer.forward(x), 'ConvTranspose2d.forward: the module has been disposed');
  assert.equal(k.memory().tensors, 0);
});

test('console.log prints a module as toString() does', () => {
  const layer = new k.ConvTranspose2d(1, 2, 3);
  assert.match(inspect(layer), /ConvTranspose2d\(1, 2, /);
  assert.match(inspect(new k.AdaptiveMaxPool2d(2)), /AdaptiveMaxPool2d\(/);
  layer.dispose();
});

test('a write that could not take effect is refused', () => {
  assert.throws(() => (new k.MaxPool2d(2).kernelSize[0] = 4), TypeError);
  const stages = new k.Sequential(new k.ReLU());
  stages[-1] = new k.Identity();
  refuses(() => stages.forward(k.ones([1])), /cannot be negative/);
});
