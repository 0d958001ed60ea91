// Files in, files out, against Pillow and PyTorch. These also run in Firefox.
import { readdirSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { readNpy, tensor, writeNpy } from 'kernlet';
import { expectSame, levelsOf, pattern, png, recorded, savedArray, thinned } from './recorded-files';
import {
  expect,
  fixture,
  notice,
  open,
  pick,
  press,
  saved,
  settled,
  shapeOf,
  startTyping,
  test,
  valuesOf,
} from './support';

const POOL = 'preset=photo&photoSize=3,5';
const filesIn = (folder: string) => readdirSync(new URL(`files/${folder}`, import.meta.url));
const readout = (page: Page) => page.getByRole('figure', { name: 'input' }).locator('.readout');
const asBytes = ({ shape, data }) => ({
  shape,
  data: Array.from(data, (value: number) => 255 * Math.min(1, Math.max(0, value))),
});

test('every kind of image is computed on its stored values, and saved with them', async ({ page }) => {
  test.slow();
  await open(page, 'adaptive-max-pool', POOL);
  for (const name of filesIn('images').filter((name) => `${name} input` in recorded)) {
    await pick(page, `images/${name}`);
    expectSame(await savedArray(page, 'Save input'), recorded[`${name} input`], 0, name);
    const output = recorded[`${name} output`];
    expectSame(await savedArray(page), output, 0, name);
    expectSame(levelsOf(await saved(page, 'Save PNG')), name.includes('16-bit') ? output : asBytes(output), 1e-4, name);
  }
  await pick(page, 'images/display-p3.png');
  await expect(readout(page)).toContainText('(200 100 50 of 255)');
});

test('an array keeps every channel and sample, and its rank, in each saved file', async ({ page }) => {
  test.slow();
  await open(page, 'adaptive-max-pool', POOL);
  for (const name of filesIn('arrays')) {
    await pick(page, `arrays/${name}`);
    for (const [part, button] of Object.entries({
      output: '.npy',
      indices: 'indices',
      unpooled: 'unpooled',
      input: 'input',
    })) {
      const array = await savedArray(page, `Save ${button}`);
      expectSame(array, recorded[`${name} ${part}`], 0, `${name} ${part}`);
      expect(array.dtype).toBe(part === 'indices' ? 'int64' : 'float32');
    }
  }
  await open(page, 'grid-sample', 'preset=shift');
  await pick(page, 'arrays/batch.npy');
  expectSame(await savedArray(page), recorded['batch.npy warped'], 2e-5);
  await open(page, 'conv-transpose', 'preset=stamps');
  await pick(page, 'arrays/eight-channels.npy');
  expectSame(await savedArray(page), recorded['eight-channels.npy stamped'], 2e-6);
});

test('the visitor picks the plane to view, and can overrule the layout', async ({ page }) => {
  await open(page, 'adaptive-max-pool', POOL);
  await pick(page, 'arrays/batch.npy');
  await page.getByRole('combobox', { name: 'Sample' }).selectOption('2');
  await page.getByRole('combobox', { name: 'Channel' }).selectOption('1');
  await expect(page.locator('.origin')).toContainText('Channel 1’s winner');
  await settled(page);
  const [, row, column, shown] = /row (\d+), column (\d+): (\S+)$/.exec(await readout(page).innerText());
  const value = recorded['batch.npy input'].data[((2 * 3 + 1) * 18 + Number(row)) * 20 + Number(column)];
  expect(Number(shown.replace('−', '-'))).toBe(Number(value.toPrecision(4)));
  expectSame(await savedArray(page), recorded['batch.npy output']);

  await pick(page, 'arrays/deep-and-small.npy');
  await expect(shapeOf(page, 'input')).toHaveText('[64, 4, 4]');
  await page.getByRole('radio', { name: 'channels last' }).click();
  await expect(shapeOf(page, 'input')).toHaveText('[4, 64, 4]');
  expectSame(await savedArray(page), recorded['deep-and-small.npy channels last']);
});

test('uint8 codes are joined as they are', async ({ page }) => {
  await open(page, 'quantized-concat', 'preset=equal');
  await pick(page, 'arrays/codes-0-to-99.npy');
  const { data } = recorded['codes-0-to-99.npy input'];
  const joined = await savedArray(page);
  expect(joined.dtype).toBe('uint8');
  expectSame(joined, { shape: [40, 20], data: [...data, ...data] });
  // In [−1, 1], TensorFlow's MIN_FIRST takes code 127 for 0.
  const real = [...data, ...data].map((code) => (2 * (code - 127)) / 255);
  expectSame(await savedArray(page, 'Save dequantized'), { shape: [40, 20], data: real }, 1e-6);
});

test('a small array keeps its rank too, and its indices and unpooled map are saved', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'outputSize=1,2');
  await pick(
    page,
    'small.npy',
    writeNpy(
      tensor([
        [
          [1, 5, 2, 0],
          [7, 3, 4, 6],
        ],
      ]),
    ),
  );
  expect((await savedArray(page)).toArray()).toEqual([[[7, 6]]]);
  expectSame(await savedArray(page, 'Save indices'), { shape: [1, 1, 2], data: [4, 7] });
  expect((await savedArray(page, 'Save unpooled')).toArray()).toEqual([
    [
      [0, 0, 0, 0],
      [7, 0, 0, 6],
    ],
  ]);
});

test('each gradient is saved in PyTorch’s layout', async ({ page }) => {
  const all = JSON.parse(String(fixture('../../../examples/data/playground.json')));
  const link = Object.keys(all).find((key) => key.startsWith('grid-sample?'));
  await open(page, 'grid-sample', `${link.split('?')[1]}&view=gradient`);
  const { input, grid, theta } = all[link];
  // It was recorded as a plane of x and a plane of y.
  const points = grid.map((_, at) => grid[(at >> 1) + 4 * (at % 2)]);
  expectSame(await savedArray(page, 'Save ∂L/∂grid'), { shape: [1, 2, 2, 2], data: points }, 2e-5);
  expectSame(await savedArray(page, 'Save ∂L/∂input'), { shape: [1, 1, 2, 3], data: input }, 2e-5);
  expectSame(await savedArray(page, 'Save ∂L/∂theta'), { shape: [1, 2, 3], data: theta }, 2e-5);
  await open(page, 'grid-sample', 'preset=taps&size=3,5&view=gradient');
  expect((await savedArray(page, 'Save ∂L/∂grid')).shape).toEqual([1, 3, 5, 2]);
});

test('a photo that was scaled down is saved as the input that was computed on', async ({ page }) => {
  await open(page, 'adaptive-max-pool', POOL);
  await pick(page, 'large.png', pattern(1500, 2000));
  await expect(notice(page)).toContainText('Scaled down from 2000 × 1500 to 1662 × 1247');
  expectSame(thinned(await savedArray(page, 'Save input'), 43), recorded['pattern scaled down'], 2e-4);
});

test('Save writes the result of the options as they are, even before it is drawn', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=photo&photoSize=9,5');
  await pick(page, 'arrays/eight-channels.npy');
  // From now on, no picture reaches the page.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      if (request.name === 'saveResult') post.call(this, request);
    };
  });
  await startTyping(page.getByRole('textbox', { name: 'outputSize height' }), 3);
  expectSame(await savedArray(page), recorded['eight-channels.npy output']);
  await expect(shapeOf(page, 'output')).toHaveText('[8, 9, 5]');

  await page
    .getByLabel('Open a file')
    .setInputFiles({ name: 'next.png', mimeType: 'image/png', buffer: fixture('images/alpha.png') });
  await expect(page.getByRole('button', { name: 'Save .npy' })).toBeDisabled();
});

test('a saved .npy file opens again with the same numbers', async ({ page }) => {
  await open(page, 'adaptive-max-pool', POOL);
  for (const name of filesIn('format-1').filter((name) => name.startsWith('photo'))) {
    await pick(page, `format-1/${name}`);
    expectSame(await savedArray(page, 'Save input'), readNpy(fixture(`format-1/${name}`)), 0, name);
  }
  await open(page, 'adaptive-max-pool', 'outputSize=none,none');
  await pick(page, 'format-1/numbers.npy');
  expect((await savedArray(page)).toArray()).toEqual([[[[1.375, 2.125, 2.875, 3.625]]]]);
  await open(page, 'poisson-loss');
  await pick(page, 'losses.npy', writeNpy(tensor([-13.5, 2])));
  expect(await valuesOf(page, 'target')).toEqual([-13.5, 2]);
});

test.describe('Enlarge', () => {
  test('saves the whole photo at three times its size, with no seam between tiles', async ({ page }) => {
    test.slow();
    await open(page, 'super-resolution');
    await pick(page, 'mine.png', pattern(400, 600));
    await expect(page.getByText('from 600 × 400 to 1800 × 1200')).toBeVisible();
    const [array, levels] = [await savedArray(page), levelsOf(await saved(page, 'Save PNG'))];
    expect([array.shape, levels.shape]).toEqual(Array(2).fill([1, 4, 1200, 1800]));
    expectSame(thinned(array, 23), recorded['pattern enlarged'], 2e-4);
    expectSame(thinned(levels, 23), asBytes(recorded['pattern enlarged']), 0.55);
  });

  test('keeps transparency, and the colours under it', async ({ page }) => {
    await open(page, 'super-resolution', 'preset=enlarge');
    await pick(page, 'images/black-on-transparent.png');
    await expect(shapeOf(page, 'FSRCNN')).toHaveText('[1, 4, 270, 360]');
    expectSame(
      thinned(levelsOf(await saved(page, 'Save PNG')), 9),
      asBytes(recorded['black-on-transparent.png enlarged']),
      0.55,
    );
    await pick(page, 'images/alpha.png');
    expectSame(await savedArray(page), recorded['alpha.png enlarged'], 2e-5);
    await pick(page, 'arrays/eight-channels.npy');
    expect((await savedArray(page)).shape).toEqual([8, 60, 72]);
  });

  test('shows its progress on a large photo, can be stopped, and refuses a .npy file that is too large', async ({
    page,
  }) => {
    await open(page, 'super-resolution');
    await pick(page, 'large.png', png(6000, 4000, 0, Buffer.alloc(6000, 102)));
    await expect(page.getByText('from 6000 × 4000 to 18000 × 12000')).toBeVisible();
    await press(page, 'Save PNG');
    await expect
      .poll(() => page.getByRole('progressbar').evaluate((bar: HTMLProgressElement) => bar.value))
      .toBeGreaterThan(0);
    await press(page, 'Stop');
    await expect(notice(page)).toHaveText('Enlarging large.png was stopped.');
    await press(page, 'Save .npy');
    await expect(notice(page)).toContainText('the limit is 80 million numbers');
  });
});
