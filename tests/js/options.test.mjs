import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as k from 'kernlet';
import { counting, refuses } from './support.mjs';

await k.init();
const x = counting(1, 1, 2, 2);
const one = k.tensor([1], [1, 1, 1, 1]);
const outside = k.tensor([3, 3], [1, 1, 1, 2]);

test('a builder chains, reads, and gives what a plain object gives', () => {
  const builder = new k.GridSampleFuncOptions();
  assert.deepEqual([builder.mode(), builder.paddingMode(), builder.alignCorners()], ['bilinear', 'zeros', false]);
  assert.equal(k.gridSample(x, outside, builder).item(), 0);
  assert.equal(builder.mode('nearest').paddingMode('border'), builder);
  assert.equal(builder.paddingMode(), 'border');
  assert.equal(k.gridSample(x, outside, builder).item(), 3);
  assert.equal(k.gridSample(x, outside, { mode: 'nearest', paddingMode: 'border', alignCorners: undefined }).item(), 3);
});

test("a builder is an instance of Embind's class, and delete() is harmless", () => {
  const builder = new k.GridSampleFuncOptions().paddingMode('border');
  assert.ok(builder instanceof k.GridSampleFuncOptions);
  const classes = [];
  for (let level = builder; level; level = Object.getPrototypeOf(level)) classes.push(level.constructor.name);
  assert.ok(classes.includes('OptionsBuilder'));
  assert.equal(builder.isDeleted(), false);
  builder.delete();
  assert.equal(k.gridSample(x, outside, builder).item(), 3);
});

test('a builder keeps its settings however many are made after it', () => {
  const all = Array.from({ length: 2000 }, (_, index) => new k.ConvTranspose2dFuncOptions().stride([index + 1, 1]));
  all.forEach((builder, index) => assert.deepEqual(builder.stride(), [index + 1, 1]));
  assert.deepEqual(k.convTranspose2d(x, one, all[2]).shape, [1, 1, 4, 2]);
});

test('constructors take the required values, a plain object or a builder to copy', () => {
  assert.deepEqual(new k.AdaptiveMaxPool2dFuncOptions([3, null]).outputSize(), [3, null]);
  assert.deepEqual(new k.ConvTranspose2dOptions(4, 8, 3).kernelSize(), [3, 3]);
  const original = new k.PoissonNLLLossOptions({ eps: 0.5 });
  const copy = new k.PoissonNLLLossOptions(original).full(true);
  assert.deepEqual([copy.eps(), original.full()], [0.5, false]);
  assert.equal(k.AdaptiveMaxPool2dOptions, k.AdaptiveMaxPool2dFuncOptions);
  refuses(() => new k.GridSampleFuncOptions('nearest'), /argument 1 is not expected/);
  refuses(() => new k.GridSampleFuncOptions({ mod: 'nearest' }), /did you mean "mode"/);
});

test('the one required value stands for the options', () => {
  assert.deepEqual(k.adaptiveMaxPool2d(x, [3, null]).shape, [1, 1, 3, 2]);
  assert.deepEqual(k.affineGrid(counting(1, 2, 3), [1, 1, 4, 5]).shape, [1, 4, 5, 2]);
  refuses(() => k.adaptiveMaxPool2d(x), 'adaptiveMaxPool2d: expected the option "outputSize", got none');
  refuses(() => k.adaptiveMaxPool2d(x, new k.AdaptiveMaxPool2dOptions()), /expected the option "outputSize"/);
});

test('a builder holds its bias on the JavaScript side', () => {
  const bias = k.tensor([10]);
  const builder = new k.ConvTranspose2dFuncOptions().bias(bias);
  assert.equal(builder.bias(), bias);
  assert.equal(k.memory().tensors, 0);
  assert.equal(k.convTranspose2d(one, one, builder).item(), 11);
  assert.equal(k.convTranspose2d(one, one, builder.bias(null)).item(), 1);
  const pinned = k.pin(bias);
  builder.bias(pinned);
  pinned.dispose();
  refuses(() => k.convTranspose2d(one, one, builder), 'convTranspose2d: bias has been disposed');
  refuses(() => builder.bias(true), /expected bias to be a tensor, .* got true$/);
});

test('nothing is coerced', () => {
  const convolve = (options) => () => k.convTranspose2d(x, one, options);
  refuses(convolve({ stride: 2.7 }), 'convTranspose2d: expected stride to be an integer or [height, width], got 2.7');
  refuses(convolve({ stride: [1, '2'] }), 'convTranspose2d: expected stride[1] to be an integer, got "2"');
  refuses(convolve({ stride: [1, 2, 3] }), /got \[1, 2, 3\]$/);
  refuses(convolve({ groups: [2, 2] }), /expected groups to be an integer, got \[2, 2\]$/);
  refuses(convolve({ groups: 2 ** 64 }), /expected groups to be an integer/);
  refuses(convolve({ padding: null }), /got null$/);
  refuses(convolve(2), /expected options to be a plain object or ConvTranspose2dFuncOptions, got 2$/);
  refuses(convolve(k.tensor([1])), /got a tensor$/);
  refuses(convolve(new Map()), /got a Map$/);
  refuses(convolve(new k.GridSampleFuncOptions()), /got a GridSampleFuncOptions$/);
  const builder = new k.GridSampleFuncOptions();
  refuses(
    () => builder.alignCorners('false'),
    'GridSampleFuncOptions.alignCorners: expected alignCorners to be true or false, got "false"',
  );
  refuses(() => builder.mode('bi_linear'), /to be "bilinear", "nearest" or "bicubic", got "bi_linear"$/);
  assert.equal(builder.mode(), 'bilinear');
  refuses(() => new k.ConvTranspose2dFuncOptions().stride(2, 3), /put them in an array/);
});

test('an unknown key gets a suggestion, and messages use the JavaScript names', () => {
  refuses(
    () => k.gridSample(x, outside, { align_corners: true }),
    'gridSample: unknown option "align_corners"; did you mean "alignCorners"?',
  );
  refuses(() => k.gridSample(x, outside, { colour: 1 }), /the options are mode, paddingMode, alignCorners, out$/);
  refuses(() => k.convTranspose2d(x, one, { outputPadding: 1 }), /^convTranspose2d: [^_]*outputPadding[^_]*$/);
});

test('inherited options and getters count', () => {
  class Settings {
    get paddingMode() {
      return 'border';
    }
  }
  assert.equal(k.gridSample(x, outside, new Settings()).item(), 3);
  assert.equal(k.gridSample(x, outside, Object.create({ paddingMode: 'border' })).item(), 3);
});

test('the schema describes each option', () => {
  const schema = k.schema();
  const { help, ...paddingMode } = schema.GridSampleFuncOptions[1];
  assert.match(help, /outside/);
  assert.deepEqual(paddingMode, {
    name: 'paddingMode',
    cppName: 'padding_mode',
    type: 'choice',
    nullable: false,
    required: false,
    positional: false,
    default: 'zeros',
    choices: [
      { name: 'zeros', cppName: 'kZeros' },
      { name: 'border', cppName: 'kBorder' },
      { name: 'reflection', cppName: 'kReflection' },
    ],
  });
  assert.equal(schema.QuantizeOptions[0].choices[0].cppName, 'kUInt8');
  for (const [name, fields] of Object.entries(schema)) {
    for (const field of fields.filter(({ required }) => !required)) {
      assert.deepEqual(new k[name]()[field.name](), field.default, `${name}.${field.name}`);
    }
  }
});

test('arguments after the options are refused, not dropped', () => {
  const image = k.zeros([1, 1, 6, 6]);
  const weight = k.zeros([1, 1, 3, 3]);
  const calls = {
    affineGrid: [k.zeros([1, 2, 3]), [1, 1, 2, 2], { alignCorners: true }],
    maxPool2d: [image, 3, 1],
    convTranspose2d: [image, weight, null, 2],
    conv2d: [image, weight, null, 1, 1],
    argmax: [image, 1, true, true],
    toImageData: [image, undefined, [0, 1]],
  };
  for (const [name, args] of Object.entries(calls)) {
    refuses(() => k[name](...args), new RegExp(`^${name}: expected the options to be the last argument`));
  }
  assert.deepEqual(k.maxPool2d(image, 3, undefined).shape, [1, 1, 2, 2]);
});

test('a call ported word for word from Python is told what to write', () => {
  const image = k.zeros([1, 1, 6, 6]);
  const weight = k.zeros([1, 1, 3, 3]);
  refuses(() => k.conv2d(image, weight, k.zeros([1])), /an object such as \{ bias \}, got a tensor/);
  refuses(() => new k.ReLU({ inplace: true }), /leave it out/);
  refuses(() => k.maxPool2d(image, { kernelSize: 2, return_indices: true }), /ends in WithIndices/);
  refuses(() => k.gridSample(image, k.zeros([1, 2, 6, 6])), /permute its coordinates to the end/);
});

test('a builder can be spread as JSON only', () => {
  const builder = new k.GridSampleFuncOptions().paddingMode('border');
  refuses(() => k.gridSample(x, outside, { ...builder }), /spread builder\.toJSON\(\)/);
  assert.equal(k.gridSample(x, outside, { ...builder.toJSON() }).item(), 3);
});

test("assigning to a builder's option sets it", () => {
  const builder = new k.GridSampleFuncOptions();
  builder.paddingMode = 'border';
  assert.equal(k.gridSample(x, outside, builder).item(), 3);
  assert.equal(builder.paddingMode(), 'border');
  refuses(() => (builder.mode = 'cubic'), /expected mode to be/);
});
