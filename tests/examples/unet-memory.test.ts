// Alone in its file, and so in its process, since the peak cannot be reset.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, memory, rand } from 'kernlet';
import { UNet } from '../../examples/unet.ts';

await init();

test('the full-size U-Net peaks at no more than 55 MiB', (t) => {
  const model = new UNet();
  const image = rand([1, 3, 256, 256]);
  for (let run = 0; run < 2; run++) assert.deepEqual(model.forward(image).shape, [1, 1, 256, 256]);
  const peak = memory().peakBytes / 2 ** 20;
  t.diagnostic(`the peak is ${peak.toFixed(1)} MiB, in a heap of ${(memory().heapBytes / 2 ** 20).toFixed(1)}`);
  assert.ok(peak <= 55, `${peak} MiB`);
});
