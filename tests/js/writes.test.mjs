// Where a tensor lives never changes an answer.
import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import * as k from 'kernlet';
import { refuses } from './support.mjs';

await k.init();
afterEach(() => assert.equal(k.memory().tensors, 0));

function withPins(body) {
  const pins = [];
  body((t) => pins[pins.push(k.pin(t)) - 1]);
  for (const pinned of pins) pinned.dispose();
}

const PLACES = {
  plain: (body) => body((t) => t),
  scoped: (body) => k.scope(() => void body((t) => t)),
  pinned: withPins,
  'pinned, in a scope': (body) => k.scope(() => withPins(body)),
};

for (const [place, run] of Object.entries(PLACES)) {
  const each = (name, body) => test(`${place}: ${name}`, () => run(body));

  each('data is one array, and each call sees what it holds', (put) => {
    const z = put(k.zeros([2]));
    const { data } = z;
    data[0] = 9;
    assert.deepEqual(k.add(z, 1).toArray(), [10, 1]);
    data[1] = 4;
    assert.deepEqual(
      [k.add(z, 1).toArray(), z.toArray(), [...z.read(new Float32Array(2))]],
      [
        [10, 5],
        [9, 4],
        [9, 4],
      ],
    );
    z.write([1, 2]);
    assert.equal(z.data, data);
    assert.deepEqual([...data], [1, 2]);
  });

  each('a write reaches no other tensor', (put) => {
    const first = put(k.full([2], 1));
    const [second, third] = [put(k.reshape(first, [1, 2])), put(first.to('float32'))];
    first.data[0] = 7;
    third.write([8, 8]);
    assert.deepEqual([first.toArray(), second.toArray(), third.toArray()], [[7, 1], [[1, 1]], [8, 8]]);
  });

  each('a new shape or array is seen too', (put) => {
    const t = put(k.zeros([2, 3]));
    t.shape.reverse();
    assert.deepEqual(k.relu(t).shape, [3, 2]);
    const other = put(k.zeros([1]));
    other.data = Float32Array.of(5);
    assert.equal(k.add(other, 1).item(), 6);
  });

  each('a getter may ask for the data of an earlier argument', (put) => {
    const t = put(k.full([1], 2));
    const same = {
      shape: [1],
      get data() {
        return t.data;
      },
    };
    assert.equal(k.add(t, same).item(), 4);
  });
}

test('a returned tensor keeps the array that was read inside the scope', () => {
  const [result, data] = k.scope(() => {
    const z = k.zeros([2]);
    return [z, z.data];
  });
  assert.equal(result.data, data);
});

test('asking for data does not prolong a life', () => {
  const pinned = k.pin(k.full([1], 3));
  const { data } = pinned;
  pinned.dispose();
  refuses(() => k.relu(pinned), 'relu: input has been disposed');
  assert.equal(data[0], 3);
});

test('an assignment to an index of a tensor is refused, and one to a name is not', () => {
  withPins((pin) => {
    for (const x of [k.zeros([8]), pin(k.zeros([8]))]) {
      for (const index of [0, 7, -1, [1, 2]]) refuses(() => (x[index] = 5), /cannot be indexed; assign to its data/);
      x.label = 'mine';
      assert.equal(x.label, 'mine');
    }
  });
});

test('a layer sees each way of changing its weight and bias', () => {
  const layer = new k.ConvTranspose2d(1, 1, 1);
  const run = () => layer.forward(k.tensor([[[2]]])).item();
  run();
  assert.equal(layer.weight, layer.weight);
  layer.weight.write([3]);
  layer.bias.write([1]);
  assert.equal(run(), 7);
  layer.weight.write([4]);
  assert.equal(run(), 9);
  const { data } = layer.weight;
  for (const value of [5, 6]) {
    data[0] = layer.bias.data[0] = value;
    assert.equal(k.scope(run), 3 * value);
  }
  const own = layer.weight;
  layer.weight = own;
  data[0] = 0;
  assert.equal(run(), 6);
  layer.dispose();
});

test('a layer copies what is assigned, and what was read from it outlives it', () => {
  const layer = new k.ConvTranspose2d({ inChannels: 1, outChannels: 1, kernelSize: 1, bias: false });
  const given = k.pin(k.full([1, 1, 1, 1], 3));
  layer.weight = given;
  given.write([4]).dispose();
  const first = layer.weight;
  first.dispose();
  assert.equal(layer.forward(k.tensor([[[2]]])).item(), 6);
  k.scope(() => void (layer.weight = k.add(first, 2)));
  const second = layer.weight;
  layer.dispose();
  assert.deepEqual([first.item(), second.item()], [3, 5]);
  refuses(() => layer.weight, 'ConvTranspose2d.weight: the module has been disposed');
});
