import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { readNpy, tensor, writeNpy } from 'kernlet';
import { png } from './recorded-files';
import {
  accept,
  dialog,
  drop,
  pick,
  cells,
  choose,
  expect,
  fact,
  fixture,
  notice,
  open,
  paste,
  pixelsOf,
  saved,
  shapeOf,
  submit,
  test,
  valuesOf,
} from './support';

const numpyFiles = JSON.parse(readFileSync(new URL('../../golden/npy/files.json', import.meta.url), 'utf8'));
const fromNumpy = (name: string) => Buffer.from(numpyFiles.find((file) => file.name === name).file, 'base64');

/** A 64 × 32 picture, red on the left and blue on the right. */
async function encoded(page: Page, type: string) {
  const bytes = await page.evaluate(async (type) => {
    const context = new OffscreenCanvas(64, 32).getContext('2d');
    for (const [half, colour] of ['red', 'blue'].entries()) {
      context.fillStyle = colour;
      context.fillRect(32 * half, 0, 32, 32);
    }
    return [...new Uint8Array(await (await context.canvas.convertToBlob({ type })).arrayBuffer())];
  }, type);
  return Buffer.from(bytes);
}

test('images open as people have them: grey, alpha, WebP, turned by EXIF, 48 megapixels', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  const readout = page.getByRole('figure', { name: 'input' }).locator('.readout b');
  await pick(page, 'grey.png', png(20, 10, 0, Buffer.alloc(20, 51)));
  await expect(shapeOf(page, 'input')).toHaveText('[1, 1, 10, 20]');
  await expect(readout).toHaveText('0.2');
  await pick(page, 'alpha.png', png(20, 10, 6, Buffer.alloc(80, Buffer.of(255, 0, 0, 102))));
  await expect(readout).toHaveText('1 0 0 0.4');
  await pick(page, 'small.webp', await encoded(page, 'image/webp'));
  await expect(shapeOf(page, 'input')).toHaveText('[1, 3, 32, 64]');

  // Orientation 6: the left side is the top.
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  const jpeg = await encoded(page, 'image/jpeg');
  await pick(page, 'turned.jpg', Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]));
  await expect(shapeOf(page, 'input')).toHaveText('[1, 3, 64, 32]');
  const { data } = await pixelsOf(page, page.getByRole('img', { name: 'input' }));
  expect([data[4 * 31] > 240, data.at(-4 * 32 + 2) > 240]).toEqual([true, true]);

  await pick(page, 'huge.png', png(8000, 6000, 0, Buffer.alloc(8000, 102)));
  await expect(notice(page)).toContainText('Scaled down from 8000 × 6000 to 1662 × 1247');
  await expect(readout).toHaveText('0.4');
});

test('a dropped file opens on the start page, follows to the others, and keeps its name as text', async ({ page }) => {
  await open(page, '');
  const name = '<img src=x id=named>.png';
  await drop(page.locator('h1'), name, png(40, 30, 0, Buffer.alloc(40, 51)));
  await expect(notice(page)).toHaveText(`Opened ${name}.`);
  await expect(fact(page.getByRole('region', { name: 'Adaptive max pooling' }), 'mean')).toHaveText('0.2');
  await open(page, 'quantized-concat', 'preset=banding');
  await page.getByRole('combobox', { name: 'Photo' }).selectOption({ label: name });
  await expect(shapeOf(page, 'input')).toHaveText('[1, 1, 30, 40]');
  await expect(page.locator('#named')).toHaveCount(0);
});

test('a small array goes to the grid, and a large one to the photo or the counts', async ({ page }) => {
  await open(page, 'conv-transpose');
  await pick(page, 'fortran.npy', fromNumpy('Fortran order, big-endian int16'));
  await expect(shapeOf(page, 'input')).toHaveText('[1, 2, 3, 4]');
  expect(await valuesOf(page, 'input')).toEqual([...Array(24).keys()]);
  await pick(page, 'sheet.csv', '\uFEFFa;b\r\n1,5;2\r\n\r\n3;4,25\r\n');
  await accept(page);
  expect(await valuesOf(page, 'input')).toEqual([1.5, 2, 3, 4.25]);

  const pixels = Uint8Array.from({ length: 50 * 40 * 3 }, (_, index) => 100 * (index % 3));
  await pick(page, 'last.npy', writeNpy(tensor(pixels, [50, 40, 3])));
  await expect(notice(page)).toContainText('height, width, channels');
  await expect(page.getByRole('figure', { name: 'input' }).locator('.readout b')).toHaveText('0 100 200');

  await open(page, 'poisson-loss');
  await pick(page, 'counts.csv', `visits\n${'1\n5\n'.repeat(3000)}`);
  await accept(page);
  await expect(fact(page, 'rows')).toHaveText('6,000');
  await expect(fact(page, 'mean count')).toHaveText('3');
});

test('a photo or a large array that is dropped on the input’s numbers opens as a picture', async ({ page }) => {
  const shapes = { 'images/alpha.png': '[1, 4, 9, 11]', 'arrays/batch.npy': '[4, 3, 18, 20]' };
  for (const [file, shape] of Object.entries(shapes)) {
    await open(page, 'adaptive-max-pool', 'preset=wins-twice');
    await drop(cells(page, 'input').first(), file.split('/')[1], fixture(file));
    await expect(shapeOf(page, 'input')).toHaveText(shape);
  }
});

test('a small batch opens as a large one does', async ({ page }) => {
  for (const route of ['grid-sample', 'conv-transpose', 'adaptive-max-pool', 'quantized-concat']) {
    await open(page, route);
    await pick(page, `${route}.npy`, writeNpy(tensor(new Float32Array(24).fill(0.5), [2, 3, 2, 2])));
    await expect(shapeOf(page, 'input')).toHaveText('[2, 3, 2, 2]');
  }
});

test('presets keep the visitor’s photo, unless they are about their own', async ({ page }) => {
  await open(page, 'grid-sample');
  await pick(page, 'mine.png', png(20, 10, 0, Buffer.alloc(20, 51)));
  const photo = page.getByRole('combobox', { name: 'Photo' });
  const photos = { 'Sheared rotation': 'own', Aliasing: 'brick', 'Backwards shift': 'own' };
  for (const [name, shown] of Object.entries(photos)) {
    await page.getByRole('button', { name, exact: true }).click();
    await expect(photo).toHaveValue(shown);
    await expect(page.locator('.question')).toBeVisible();
  }
  await photo.selectOption('rocket');
  await page.getByRole('button', { name: 'Swirl and flow' }).click();
  await expect(photo).toHaveValue('coffee');
});

test('a bad file is named with its fault, and the work stays', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=wins-twice&input=1x3:4,5,6');
  const faults: [string, Uint8Array | string, string][] = [
    ['empty.png', '', 'empty'],
    ['notes.png', 'not a picture', 'not an image'],
    ['cut.png', (await encoded(page, 'image/png')).subarray(0, 60), 'PNG is damaged or cut short'],
    ['cut.jpg', (await encoded(page, 'image/jpeg')).subarray(0, 300), 'JPEG is damaged or cut short'],
    ['cut.webp', (await encoded(page, 'image/webp')).subarray(0, 40), 'WebP is damaged or cut short'],
    ['complex.npy', fromNumpy('complex64'), 'complex64'],
    ['cut.npy', fromNumpy('<f4').subarray(0, 140), 'cut short'],
    ['arrays.npz', 'PK\x03\x04', 'Save it with np.save'],
    ['nothing.npy', fromNumpy('empty'), 'no numbers'],
    ['long.npy', fromNumpy('1-d'), '[24] is not a picture'],
    ['wide.npy', writeNpy(tensor(new Uint8Array(1500 * 1500), [1500, 1500])), 'too large'],
    ['vast.npy', writeNpy(tensor(new Float64Array(400).fill(1e300), [20, 20])), 'too large for float32'],
    ['vast.png', png(9000, 9000, 0, Buffer.alloc(0)), '64 megapixels'],
    ['utf-16.csv', Buffer.from('\uFEFF1,2', 'utf16le'), 'Save it as UTF-8'],
  ];
  for (const [name, content, message] of faults) {
    await pick(page, name, content);
    await expect(notice(page)).toContainText(message);
    await expect(cells(page, 'output')).toHaveText(['5', '6']);
  }
});

test('numbers are pasted in the dialog', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=wins-twice');
  await page.getByRole('button', { name: 'Paste input' }).click();
  const faults = {
    'tensor([1., ..., 9.])': 'cut short',
    [`[${'1, '.repeat(17)}]`]: 'too large',
    '1,5\n2,5': 'Say what the commas are',
  };
  for (const [text, message] of Object.entries(faults)) {
    await submit(page, text);
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(message);
    expect(await valuesOf(page, 'input')).toEqual([0, 9, 0]);
  }
  await page.getByRole('radio', { name: 'within numbers' }).click();
  await accept(page);
  expect(await valuesOf(page, 'input')).toEqual([1.5, 2.5]);
});

test('numbers are pasted straight into a cell, or anywhere on the page', async ({ page, context, browserName }) => {
  test.skip(browserName !== 'chromium', 'Only Chromium lets a test write to the clipboard.');
  await open(page, 'adaptive-max-pool', 'preset=wins-twice');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText("tensor([[[[1., nan],\n [-inf, 4.]]]], device='cuda:0')"));
  await cells(page, 'input').first().getByRole('textbox').press('ControlOrMeta+v');
  await expect.poll(() => valuesOf(page, 'input')).toEqual([1, NaN, -Infinity, 4]);
  await expect(cells(page, 'input').first().getByRole('textbox')).toHaveValue('1');

  await page.evaluate(() => navigator.clipboard.writeText('a\tb\n7\t8'));
  await page.getByRole('heading', { level: 1 }).click();
  await page.keyboard.press('ControlOrMeta+v');
  await accept(page);
  expect(await valuesOf(page, 'input')).toEqual([7, 8]);
});

test('commas can be thousands', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  await paste(page, '1,200\t3,400\n5\t6,000');
  await expect(dialog(page)).toContainText('“1,200” in “column 1” can be read in two ways');
  await choose(page, '1200 (thousands)');
  await page.getByRole('button', { name: 'Use these numbers' }).click();
  await expect.poll(() => valuesOf(page, 'input')).toEqual([1200, 3400, 5, 6000]);
});

test('grid sampling’s output takes the size of a pasted input', async ({ page }) => {
  await open(page, 'grid-sample');
  await paste(page, '[[1, 2, 3], [4, 5, 6]]');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 1, 2, 3]');
  // B is the identity.
  await expect(cells(page, 'B')).toHaveText(['1', '2', '3', '4', '5', '6']);
});

test('results are saved as .npy and PNG', async ({ page }) => {
  const savedPixels = async () =>
    pixelsOf(page, `data:image/png;base64,${(await saved(page, 'Save PNG')).toString('base64')}`);
  await open(page, 'grid-sample');
  expect(readNpy(await saved(page, 'Save .npy')).toArray()).toEqual([[[[1.375, 2.125, 2.875, 3.625]]]]);
  expect(await savedPixels()).toMatchObject({ width: 128, height: 32 });

  await open(page, 'adaptive-max-pool', 'preset=photo');
  expect(readNpy(await saved(page, 'Save .npy')).shape).toEqual([1, 3, 75, 112]);
  const drawn = await pixelsOf(page, page.getByRole('img', { name: 'output' }));
  expect((await savedPixels()).data.equals(drawn.data)).toBe(true);
});
