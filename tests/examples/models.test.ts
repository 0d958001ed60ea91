// Each model against what record_models.py got from PyTorch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, memory, readNpy, readTorch } from 'kernlet';
import { ResNet18 } from '../../examples/resnet18.ts';
import { SpatialTransformer } from '../../examples/spatial-transformer.ts';
import { UNet } from '../../examples/unet.ts';
import { assertMatches, read } from './support.ts';

await init();

const MODELS = {
  resnet18: () => new ResNet18(10, 4),
  unet: () => new UNet(4),
  'spatial-transformer': () => new SpatialTransformer(),
};

for (const [name, make] of Object.entries(MODELS)) {
  test(`${name} loads its checkpoint, gives PyTorch's output, and leaves nothing in memory`, () => {
    const model = make();
    model.loadStateDict(readTorch(read(`data/${name}.pth`)).tensors);
    const weights = memory().tensors;
    const [input, output] = ['input', 'output'].map((side) => readNpy(read(`data/${name}-${side}.npy`)));
    assertMatches(model.forward(input), output, 1e-5);
    assert.equal(memory().tensors, weights);
    model.dispose();
    assert.equal(memory().tensors, 0);
  });
}
