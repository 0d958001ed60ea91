import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, init, readNpy, readNpz, readTorch, tensor } from 'kernlet';
import { firstDifference, relativeError } from '../../examples/first-difference.ts';
import { SpatialTransformer } from '../../examples/spatial-transformer.ts';
import { read } from './support.ts';

await init();

test('firstDifference passes a true port, and names the first module of a false one', () => {
  const model = new SpatialTransformer();
  const weights = readTorch(read('data/spatial-transformer.pth')).tensors;
  const input = readNpy(read('data/spatial-transformer-input.npy'));
  const recorded = readNpz(read('data/spatial-transformer-steps.npz')).tensors;
  const search = (changes) => {
    model.loadStateDict({ ...weights, ...changes });
    return firstDifference(compile((x) => model.forward(x)).inspect(input), recorded);
  };
  // Three containers, and a Flatten.
  assert.deepEqual(search({}), { first: undefined, unmatched: ['features', 'attention.gate', 'locate.1', 'locate'] });
  const mirrored = { 'features.3.weight': weights['features.3.weight'].flip([3]) };
  assert.equal(search(mirrored).first.step.name, 'features.3');
});

test('relativeError lets NaN and the infinities equal themselves, and nothing else', () => {
  assert.equal(relativeError(tensor([NaN, Infinity, 1, -4]), tensor([NaN, Infinity, 2, -4])), 0.25);
  assert.equal(relativeError(tensor([NaN, 1]), tensor([0, 1])), Infinity);
  assert.equal(relativeError(tensor([1]), tensor([1, 1])), Infinity);
});
