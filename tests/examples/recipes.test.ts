// Each recipe against what record_torch.py and record_tensorflow.py got from the real libraries.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { div, init, interpolate, memory, narrow, permute, readSafetensors, tensor } from 'kernlet';
import Papa from 'papaparse';
import { align } from '../../examples/align.ts';
import { dcganGenerator } from '../../examples/dcgan.ts';
import { descend } from '../../examples/descend.ts';
import { cropFace } from '../../examples/face-crop.ts';
import { warpByFlow } from '../../examples/flow-warp.ts';
import { bicubic, enlarge, loadFsrcnn } from '../../examples/fsrcnn.ts';
import { fitPoisson } from '../../examples/poisson-fit.ts';
import { pyramidPool } from '../../examples/pyramid-pool.ts';
import { joinQuantized } from '../../examples/quantized-join.ts';
import { poolAndUnpool } from '../../examples/segnet.ts';
import { assertMatches, assertNear, read } from './support.ts';

await init();

const { tensors } = readSafetensors(read('data/pytorch.safetensors'));
const recorded = (job) => (name) => tensors[`${job}.${name}`];
const picture = (bytes) => div(bytes.to('float32'), 255);
const FSRCNN = '../../web/public/models/fsrcnn-x3.safetensors';

test('the manual links to every example', () => {
  const manual = String(read('../../docs/recipes.md'));
  const linked = new Set(Array.from(manual.matchAll(/\(\.\.\/examples\/([\w.-]+)\)/g), ([, file]) => file));
  const files = readdirSync(new URL('../../examples', import.meta.url)).filter((name) => /\.(ts|cpp|py)$/.test(name));
  assert.deepEqual([...linked].sort(), files.sort());
});

test('a face crop from a pixel matrix', () => {
  const data = recorded('face_crop');
  assertMatches(cropFace(picture(data('photo')), data('matrix'), 24), data('crop'), 1e-5);
});

test('a frame warped by optical flow', () => {
  const data = recorded('flow_warp');
  assertMatches(warpByFlow(picture(data('frame')), data('flow')), data('warped'), 1e-5);
});

test('spatial pyramid pooling, also of a map narrower than its bins', () => {
  const data = recorded('pyramid_pool');
  for (const name of ['wide', 'small']) assertMatches(pyramidPool(data(name)), data(`${name}_pooled`));
});

test('two SegNet levels on odd sizes', () => {
  const data = recorded('segnet');
  const restored = poolAndUnpool(data('features'), (half) => poolAndUnpool(half, (quarter) => quarter));
  assertMatches(restored, data('restored'));
});

test('quantize, concatenate and dequantize', () => {
  const { branches, codes, values } = JSON.parse(String(read('data/tensorflow.json')));
  const joined = joinQuantized(branches.map((branch) => ({ ...branch, values: tensor(branch.values) })));
  assert.deepEqual(joined.quantized.toArray(), codes);
  assert.deepEqual(joined.values.toArray(), values);
});

test("a Poisson regression follows autograd's steps to the optimum of Newton's method", () => {
  const data = recorded('poisson_fit');
  const [, ...rows] = Papa.parse(String(read('../../web/public/samples/doctor-visits.csv')).trim()).data;
  const table = permute(tensor(Float64Array.from(rows.flat()), [20190, 10]), [1, 0]);
  const steps = [...fitPoisson(narrow(table, 0, 1, 9), narrow(table, 0, 0, 1))];
  const losses = steps.map(({ loss }) => loss);
  assertNear(losses.slice(0, 8), data('losses').data, 1e-12);
  const { intercept, slopes, loss } = steps.at(-1);
  assertNear([intercept, ...slopes.data], data('coefficients').data, 1e-4);
  assertNear([loss], data('loss').data, 1e-9);
});

test('a Poisson regression on correlated columns ends soon, at the optimum', () => {
  const data = recorded('correlated_fit');
  const steps = [...fitPoisson(data('features'), data('counts'))];
  assert.ok(steps.length < 110, `${steps.length} steps`);
  assertNear([steps.at(-1).intercept, ...steps.at(-1).slopes.data], data('coefficients').data, 1e-4);
});

test('padding does not pull the alignment of two views aside', () => {
  const data = recorded('align_views');
  assertNear([...align(data('image'), data('target'))].at(-1).point, data('truth').data, 1e-4);
});

test("alignment follows autograd's steps to the true rotation and shift", () => {
  const data = recorded('align');
  const steps = [...align(picture(data('image')), data('target'))];
  const [poses, losses] = [steps.flatMap(({ point }) => point), steps.map(({ loss }) => loss)];
  assertNear(poses.slice(0, 8 * 3), data('poses').data, 1e-4);
  assertNear(losses.slice(0, 8), data('losses').data, 1e-6);
  assertNear(steps.at(-1).point, data('truth').data, 1e-4);
});

test('the descent ends on a flat, a NaN and an infinite gradient', () => {
  for (const slope of [0, NaN, Infinity]) {
    assert.deepEqual([...descend(() => ({ loss: 1, gradient: [slope] }), [5])], [{ point: [5], loss: 1 }]);
  }
});

test('a DCGAN generator from a safetensors file', () => {
  const data = recorded('dcgan');
  const generator = dcganGenerator(8, 4);
  generator.loadStateDict(readSafetensors(read('data/dcgan-untrained.safetensors')).tensors);
  assertMatches(generator.forward(data('noise')), data('pictures'), 1e-5);
});

test("another model's file is refused by the tensors it lacks", () => {
  assert.throws(() => loadFsrcnn(read('data/dcgan-untrained.safetensors')), /missing .*"0\.bias"/);
});

test('an FSRCNN from a safetensors file, which leaves nothing in memory', () => {
  const data = recorded('fsrcnn');
  const network = loadFsrcnn(read(FSRCNN));
  const before = memory().tensors;
  assertMatches(enlarge(network, picture(data('eye'))), data('enlarged'), 1e-5);
  assert.equal(memory().tensors, before);
});

test('the FSRCNN beats bicubic on a photo it did not see', () => {
  assert.equal(readSafetensors(read(FSRCNN)).metadata.trained_on, 'astronaut, rocket, brick');
  const data = recorded('fsrcnn');
  const chelsea = picture(data('middle'));
  const small = interpolate(chelsea, { size: 60, mode: 'bicubic', antialias: true });
  const psnr = ({ data: pixels }) => {
    const squares = pixels.map((value, index) => (Math.min(Math.max(value, 0), 1) - chelsea.data[index]) ** 2);
    return -10 * Math.log10(squares.reduce((sum, square) => sum + square) / squares.length);
  };
  const [network, plain] = [psnr(loadFsrcnn(read(FSRCNN)).forward(small)), psnr(bicubic(small))];
  assertNear([network, plain], data('middle_psnr').data, 1e-3);
  assert.ok(network > plain + 0.3, `${network} dB against ${plain} dB`);
});
