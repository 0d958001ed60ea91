import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { difference, ofLargest, runsIn, wrongOutputs } from '../onnx/cases.mjs';
import { casesIn, DATA, readerOf } from '../onnx/files.mjs';
import { input, INT64, model, node, output, STRING, weight } from '../onnx/write.mjs';
import { counting, refuses } from './support.mjs';

await k.init();
const read = readerOf(DATA);
const load = (parts, opset) => k.loadOnnx(model(parts, opset));
const xToY = [input('x'), output('y')];

for (const name of casesIn(DATA)) {
  test(`${name} matches onnxruntime`, async () => {
    assert.deepEqual(await wrongOutputs(k, name, read, ofLargest(1e-4)), []);
    assert.equal(k.memory().tensors, 0);
  });
}

test('inputs and outputs give their names, sizes and dtypes', () => {
  const { inputs, outputs } = load([node('Shape', 'x', 'y'), input('x', ['n', 3, null]), output('y', null, INT64)]);
  assert.deepEqual(inputs, [{ name: 'x', shape: ['n', 3, null], dtype: 'float32' }]);
  assert.deepEqual(outputs, [{ name: 'y', shape: null, dtype: 'int64' }]);
});

test('a refusal at load says everything at once', () => {
  const parts = [
    node('Einsum', 'x', 'a'),
    node('Einsum', 'a', 'b'),
    node('Relu', 'b', 'c', { slope: 1 }),
    node('Resize', 'c  w', 'd', { mode: 'lanczos' }),
    node('MaxPool', 'd', 'e', { kernel_shape: [2, 2, 2] }),
    node('Add', 'e', 'f'),
    node('Neg', 'nowhere', 'y'),
    weight('w', [4], 'weights.bin'),
    input('text', null, STRING),
  ];
  const lines = [
    'the model cannot be loaded, because of:',
    'Add with 1 inputs (1 time, at "f")',
    'MaxPool\'s unsupported attribute "kernel_shape" = [2, 2, 2]: more than two dimensions (1 time, at "e")',
    'Relu\'s unsupported attribute "slope" (1 time, at "c")',
    'Resize\'s unsupported attribute "mode" = "lanczos" (1 time, at "d")',
    'a value that is used before it is defined (1 time, at "nowhere")',
    'opset 8; export with opset 9 or later',
    'the external file "weights.bin" is missing (1 time, at "w")',
    'the type string (1 time, at "text")',
    'the unsupported operator "Einsum" (2 times, first at "a")',
  ];
  refuses(() => load([...parts, ...xToY], 8), `loadOnnx: ${lines.join('\n  - ')}`);
});

test('what is no whole model is refused', () => {
  const file = read('segmenter.onnx');
  refuses(() => k.loadOnnx(read('segmenter.npz')), /expected an ONNX model, got .*(zip|npz)/);
  refuses(() => k.loadOnnx(Buffer.from('<!doctype html><title>404</title>')), /a web page/);
  refuses(() => k.loadOnnx(file.subarray(0, 900)), /cut short/);
  refuses(() => k.loadOnnx(new Uint8Array()), /expected an ONNX model/);
  refuses(() => k.loadOnnx('model.onnx'), /^loadOnnx: expected/);
  refuses(() => k.loadOnnx(file, { external_data: {} }), /externalData/);
  refuses(() => load([node('Neg', 'y', 'a'), node('Neg', 'a', 'y'), ...xToY]), /used before it is defined/);
  refuses(() => load([node('Constant', '', 'y', { value: [1] }), ...xToY]), /Constant's attribute "value"/);
});

test('shapes that do not fit are refused at load, if they are fixed', () => {
  const sum = (size) =>
    load([node('Add', 'x w', 'y'), weight('w', [2], new Float32Array(2)), input('x', [size]), output('y')]);
  refuses(() => sum(3), /^loadOnnx: the Add node "y": .*\[3\].*\[2\]/);
  const free = sum('n');
  refuses(() => free.run({ x: counting(3) }), /^run: the Add node "y"/);
  assert.deepEqual(free.run({ x: counting(2) }).y.toArray(), [0, 1]);
});

test('external data is read by its name, and copied', () => {
  const file = model([node('Add', 'x w', 'y'), weight('w', [2], './w.bin'), ...xToY]);
  const data = Float32Array.of(10, 20);
  const loaded = k.loadOnnx(file, { externalData: { 'w.bin': data.buffer } });
  data.fill(0);
  assert.deepEqual(loaded.run({ x: counting(2) }).y.toArray(), [10, 21]);
  refuses(() => k.loadOnnx(file, { externalData: { 'w.bin': new Uint8Array(7) } }), /"\.\/w\.bin" is cut short/);
  refuses(() => k.loadOnnx(file, { externalData: { 'w.bin': 'w.bin' } }), /^loadOnnx: expected/);
});

test('a weight that is renamed, cast or transposed is kept once, and may serve two kinds of node', () => {
  const before = k.memory().bytes;
  const values = Float32Array.from({ length: 64 * 64 }, (_, at) => (at === 1 ? 3 : 0));
  const loaded = load([
    weight('stored', [64, 64, 1, 1], values),
    node('Cast', 'stored', 'cast', { to: 1 }),
    node('Transpose', 'cast', 'turned', { perm: [1, 0, 2, 3] }),
    node('Identity', 'turned', 'again'),
    node('Conv', 'x turned', 'mixed'),
    node('Add', 'mixed again', 'y'),
    input('x', [1, 64, 1, 1]),
    output('y'),
  ]);
  assert.equal(k.memory().bytes - before, values.byteLength);
  // The turned weight takes channel 0 to channel 1, and is 3 at [1, 0].
  const { y } = loaded.run({ x: k.ones([1, 64, 1, 1]) });
  assert.deepEqual([...y.data.subarray(64, 67)], [3, 3, 0]);
  loaded.dispose();
});

test('a wrong input names what was expected', () => {
  const { run } = load([node('Neg', 'x', 'y'), input('x', ['n', 2]), output('y')]);
  const expected = 'run: expected the input "x" to be float32 ["n", 2], got';
  refuses(() => run({ x: counting(2, 3) }), `${expected} float32 [2, 3]`);
  refuses(() => run({ x: counting(2) }), `${expected} float32 [2]`);
  refuses(() => run({ x: counting(1, 2).to('uint8') }), `${expected} uint8 [1, 2]`);
  refuses(() => run({}), 'run: the input "x" is missing; the model takes "x" as float32 ["n", 2]');
  refuses(() => run({ z: counting(1, 2) }), 'run: the model has no input "z"; it takes "x" as float32 ["n", 2]');
  refuses(() => run(counting(1, 2)), /an object of tensors by their names/);
  refuses(() => run({ x: [1, 2] }), 'run: expected the input "x" to be a tensor, got [1, 2]');
  assert.deepEqual(run({ x: { data: Float32Array.of(1, 2), dims: [1, 2], type: 'float32' } }).y.toArray(), [[-1, -2]]);
});

test('where a stride leaves cells over, a pool shifts its windows and a convolution does not', () => {
  const same = { auto_pad: 'SAME_UPPER', kernel_shape: [1, 2], strides: [1, 4] };
  const answer = (...parts) => [...load([...parts, ...xToY]).run({ x: counting(1, 1, 1, 8) }).y.data];
  // These are the answers of ONNX's reference.
  assert.deepEqual(answer(node('MaxPool', 'x', 'y', same)), [2, 6]);
  assert.deepEqual(answer(node('Conv', 'x w', 'y', same), weight('w', [1, 1, 1, 2], Float32Array.of(1, 1))), [1, 9]);
});

test('a shape may come from the values of an input', () => {
  const reshaper = load([node('Reshape', 'x sizes', 'a'), node('Neg', 'a', 'y'), input('sizes', [2], INT64), ...xToY]);
  for (const shape of [
    [2, 3],
    [3, 2],
  ]) {
    const inputs = { x: counting(6), sizes: k.tensor(shape).to('int64') };
    assert.deepEqual(reshaper.run(inputs).y.shape, shape);
    assert.deepEqual(reshaper.inspect(inputs).at(-1).output.shape, shape);
  }
});

test('a file past a limit is refused, and one at it runs', () => {
  const negations = (count) => [
    ...Array.from({ length: count }, (_, index) => node('Neg', `v${index}`, `v${index + 1}`)).reverse(),
    input('v0', [1]),
    output(`v${count}`),
  ];
  assert.equal(
    load(negations(20_000))
      .run({ v0: k.full([1], 7) })
      .v20000.item(),
    7,
  );
  refuses(() => load(negations(20_001)), /at most 20000 nodes/);
  refuses(() => load([node('Sum', 'x '.repeat(200_000) + 'x', 'y'), ...xToY]), /at most 200000 values/);
  refuses(() => load([weight('y', [2 ** 31, 2 ** 31], new Float32Array(1)), ...xToY]), /tensor "y"/);
  refuses(() => load([weight('y', [2 ** 30], new Float32Array(1)), ...xToY]), /tensor "y"/);
});

test('a run that needs more than the heap leaves the model usable', () => {
  const parts = ['Sin', 'Cos', 'Exp', 'Neg'].map((op) => node(op, 'square', op));
  const loaded = load([
    node('Transpose', 'x', 'column'),
    node('Mul', 'x column', 'square'),
    ...parts,
    node('MatMul', 'Sin Cos', 'a'),
    node('MatMul', 'Exp Neg', 'b'),
    node('Add', 'a b', 'sum'),
    node('ReduceMax', 'sum', 'y'),
    ...xToY,
  ]);
  // Each tensor fits by itself, and their sum does not fit in 32 bits.
  refuses(() => loaded.run({ x: k.zeros([1, 2 ** 14]) }), /^run: out of memory/);
  assert.equal(loaded.run({ x: k.zeros([1, 4]) }).y.item(), 0);
});

test('inspect names its steps as the file does, and ends in the answer', () => {
  const loaded = k.loadOnnx(read('segmenter.onnx'));
  const [run] = runsIn(k, read('segmenter.npz'));
  loaded.run(run.in);
  const steps = loaded.inspect(run.in);
  const [pad, conv] = steps;
  assert.deepEqual([pad.op, pad.options.mode, pad.inputNames], ['pad', 'reflect', ['image']]);
  assert.deepEqual([conv.op, conv.options.stride, conv.inputNames], ['conv2d', [2, 2], [pad.name, '', '']]);
  const again = k.conv2d(conv.inputs[0], conv.inputs[1], { ...conv.options, bias: conv.inputs[2] });
  assert.equal(difference(conv.output, again, ofLargest(1e-6)), undefined);
  assert.ok(steps.every(({ ms }) => ms >= 0));
  assert.deepEqual(JSON.parse(JSON.stringify(steps.find(({ op }) => op === 'resize').options)).size, [12, 16]);
  for (const [name, want] of Object.entries(run.out))
    assert.equal(difference(steps.find((step) => step.name === name).output, want, ofLargest(1e-4)), undefined);
});

test('a model runs inside compile and scope, until it is disposed of', () => {
  const loaded = k.loadOnnx(read('squeeze-excite.onnx'));
  const [run] = runsIn(k, read('squeeze-excite.npz'));
  const [[name, want]] = Object.entries(run.out);
  const fast = k.compile((x) => loaded.run({ image: x.div(2) })[name]);
  const twice = run.in.image.mul(2);
  for (const got of [k.scope(() => loaded.run(run.in)[name]), fast(twice), fast(twice), loaded.run(run.in)[name]])
    assert.equal(difference(got, want, ofLargest(1e-4)), undefined);
  loaded.dispose();
  loaded.dispose();
  refuses(() => loaded.run(run.in), 'run: the model has been disposed');
  refuses(() => fast(twice), 'run: the model has been disposed');
});
