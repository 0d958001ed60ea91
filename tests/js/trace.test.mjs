// Each trace is replayed from the inputs alone, and must give what the operator gives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as kernlet from 'kernlet';
import * as traces from 'kernlet/trace';

await kernlet.init();

const ROUNDS = 300;
let state = 20240;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const integer = (low, high) => low + Math.floor(uniform() * (high - low + 1));
const pick = (...choices) => choices[integer(0, choices.length - 1)];
const sizes = (count, most) => Array.from({ length: count }, () => integer(1, most));
const filled = (Type, shape, value = () => 4 * uniform() - 2) => ({
  shape,
  data: Type.from({ length: shape.reduce((count, size) => count * size, 1) }, value),
});
const someIndices = ({ data }) => [0, data.length - 1, ...sizes(6, data.length).map((position) => position - 1)];
const sum = (terms) => terms.reduce((total, term) => total + term, 0);

function assertReplays(trace, terms, output, index) {
  const expected = output.data[index];
  assert.equal(trace.value, expected);
  const tolerance = (output.dtype === 'float32' ? 1e-5 : 1e-13) * (1 + sum(terms.map(Math.abs)));
  assert.ok(Math.abs(sum(terms) - expected) <= tolerance, `${sum(terms)} is not ${expected}: ${JSON.stringify(trace)}`);
}

function property(name, round) {
  test(name, () => {
    for (let done = 0; done < ROUNDS; done++) round(pick(Float32Array, Float64Array));
  });
}

property("gridSample is the sum of its trace's taps", (Type) => {
  const rank = pick(2, 2, 3);
  const input = filled(Type, [...sizes(2, 3), ...sizes(rank, 6)]);
  const grid = filled(Type, [input.shape[0], ...sizes(rank, 4), rank]);
  const mode = rank === 2 ? pick('bilinear', 'nearest', 'bicubic') : pick('bilinear', 'nearest');
  const options = { mode, paddingMode: pick('zeros', 'border', 'reflection'), alignCorners: pick(true, false) };
  const output = kernlet.gridSample(input, grid, options);
  for (const index of someIndices(output)) {
    const trace = traces.traceGridSample(input, grid, index, options);
    assert.equal(trace.taps.length, { nearest: 1, bilinear: 2, bicubic: 4 }[mode] ** rank);
    for (const { source, value, position } of trace.taps) {
      assert.equal(value, source < 0 ? 0 : input.data[source]);
      position.forEach((pixel, axis) => assert.ok(Math.abs(pixel - trace.axes[axis].padded) <= 2));
    }
    assertReplays(
      trace,
      trace.taps.map(({ value, weight }) => value * weight),
      output,
      index,
    );
  }
});

property("convTranspose2d is the sum of its trace's terms", (Type) => {
  const groups = integer(1, 3);
  const input = filled(Type, [...pick([], [1], [2]), groups * integer(1, 2), integer(3, 6), integer(3, 6)]);
  const weight = filled(Type, [input.shape.at(-3), integer(1, 3), ...sizes(2, 4)]);
  const stride = sizes(2, 3);
  const options = {
    groups,
    stride,
    dilation: sizes(2, 3),
    padding: [integer(0, 1), integer(0, 1)],
    outputPadding: stride.map((side) => integer(0, side - 1)),
    bias: pick(null, filled(Type, [groups * weight.shape[1]])),
  };
  const output = kernlet.convTranspose2d(input, weight, options);
  for (const index of someIndices(output)) {
    const trace = traces.traceConvTranspose2d(input, weight, index, options);
    const products = trace.terms.map((term) => {
      assert.deepEqual([term.value, term.weight], [input.data[term.source], weight.data[term.weightIndex]]);
      return term.value * term.weight;
    });
    assertReplays(trace, [trace.bias, ...products], output, index);
  }
});

property("adaptiveMaxPool2d is the maximum of its trace's window", (Type) => {
  const input = filled(Type, [...sizes(pick(1, 2), 2), ...sizes(2, 14)], () =>
    uniform() < 0.02 ? NaN : integer(0, 9),
  );
  const [height, width] = input.shape.slice(-2);
  const options = { outputSize: [pick(null, integer(1, 9)), integer(1, 9)] };
  const output = kernlet.adaptiveMaxPool2d(input, options);
  for (const index of someIndices(output)) {
    const { rows, columns, source, value } = traces.traceAdaptiveMaxPool2d(input, index, options);
    const plane = Math.floor(index / (output.shape.at(-2) * output.shape.at(-1)));
    const window = [];
    for (let y = rows.begin; y < rows.end; y++) {
      for (let x = columns.begin; x < columns.end; x++) window.push((plane * height + y) * width + x);
    }
    assert.ok(window.includes(source));
    const maximum = Math.max(...window.map((cell) => input.data[cell]));
    assert.deepEqual([maximum, input.data[source], value], Array(3).fill(output.data[index]));
  }
});

property("poissonNllLoss is the sum of its trace's terms", (Type) => {
  const shape = sizes(integer(0, 3), 4);
  const operand = () => shape.slice(integer(0, 1)).map((size) => pick(size, size, 1));
  const input = filled(Type, operand(), () => 0.1 + 3 * uniform());
  const target = filled(pick(Type, Int32Array), operand(), () => pick(0, 1, 9 * uniform()));
  const options = { logInput: pick(true, false), full: pick(true, false), eps: pick(1e-8, 0.3) };
  const output = kernlet.poissonNllLoss(input, target, { ...options, reduction: 'none' });
  for (const index of someIndices(output)) {
    const trace = traces.tracePoissonNllLoss(input, target, index, options);
    assert.deepEqual([trace.input, trace.target], [input.data[trace.source], target.data[trace.targetSource]]);
    assertReplays(trace, [trace.rate, -trace.target * trace.logRate, trace.stirling], output, index);
  }
});

property("quantizedConcat is its trace's source, recoded", () => {
  const [Type, lowest, highest] = pick([Uint8Array, 0, 255], [Int32Array, -(2 ** 31), 2147483520]);
  const shape = sizes(integer(1, 3), 4);
  const dim = integer(0, shape.length - 1);
  const values = [0, 1, 0].map((least) =>
    filled(Type, shape.with(dim, integer(least, 3)), () => integer(lowest, highest)),
  );
  const [mins, maxes] = [values.map(() => pick(-4, -0.3, 0, 1)), values.map(() => pick(1, 2.7, 4))];
  const { output } = kernlet.quantizedConcat(dim, values, mins, maxes);
  for (const index of someIndices(output)) {
    const trace = traces.traceQuantizedConcat(dim, values, mins, maxes, index);
    const code = values[trace.input].data[trace.source];
    const real = Math.fround(Math.fround(code) * trace.step + trace.base);
    const scaled = Math.fround(real * trace.scale);
    const recoded = Math.fround(Math.sign(scaled) * Math.round(Math.abs(scaled)) - trace.offset);
    const replayed = trace.copied ? code : Math.min(Math.max(recoded, lowest), highest) + 0;
    assert.deepEqual([trace.code, trace.real], [code, real]);
    assert.deepEqual([replayed, trace.value], [output.data[index], output.data[index]]);
  }
});

test('wild coordinates are traced without reading outside the input', () => {
  const input = filled(Float32Array, [1, 1, 2, 3]);
  for (const wild of [NaN, Infinity, -Infinity, 3e38, -1e10]) {
    for (const mode of ['bilinear', 'nearest', 'bicubic']) {
      for (const paddingMode of ['zeros', 'border', 'reflection']) {
        const { taps } = traces.traceGridSample(input, kernlet.tensor([[[[wild, 0]]]]), 0, { mode, paddingMode });
        assert.ok(taps.every(({ source }) => source >= -1 && source < 6));
      }
    }
  }
});

test('a trace refuses an index outside the result, and what its operator refuses', () => {
  const input = filled(Float32Array, [1, 4, 4]);
  for (const index of [-1, 4]) {
    assert.throws(() => traces.traceAdaptiveMaxPool2d(input, index, 2), {
      name: 'KernletError',
      message: `traceAdaptiveMaxPool2d: expected an index below 4 for a result of shape [1, 2, 2], got ${index}`,
    });
  }
  const weight = filled(Float32Array, [1, 1, 2, 2]);
  assert.throws(() => traces.traceConvTranspose2d(input, weight, 0, { stride: 0 }), /stride/);
});
