import type { Locator, Page } from '@playwright/test';
import * as naive from './naive';
import {
  card,
  choose,
  expect,
  expectClose,
  fact,
  factNumber,
  field,
  open,
  pixelsOf,
  settled,
  test,
  toNumber,
  type,
} from './support';

const sample = async (page: Page, name: string, channels = 3) =>
  naive.fromPixels(await pixelsOf(page, `samples/${name}.jpg`), channels);

/** Checks the pixel that is read out and, for a picture in its own colours, every pixel drawn. Gives the mean. */
async function expectPicture(page: Page, within: Locator, expected: naive.Planes, ownColours = true) {
  await settled(page);
  const { channels, height, width } = expected;
  const [row, column] = [Math.floor(height / 2), Math.floor(width / 2)];
  const readout = within.locator('.readout');
  await expect(readout).toContainText(`row ${row}, column ${column}:`);
  const shown = (await readout.locator('b').innerText()).split(/\s+/).map(toNumber);
  expectClose(
    shown,
    Array.from({ length: channels }, (_, channel) => expected.at(channel, row, column)),
    '',
    6e-4,
  );

  const values = naive.valuesOf(expected);
  const drawn = await pixelsOf(page, within.getByRole('img'));
  expect([drawn.height, drawn.width]).toEqual([height, width]);
  const area = height * width;
  const distance = (value: number, index: number) =>
    Math.abs(drawn.data[4 * (index % area) + Math.floor(index / area)] - 255 * Math.min(value, 1));
  // Half a level of rounding, and a little for float32 coordinates on a sharp edge.
  if (ownColours)
    expect(values.reduce((most, value, index) => Math.max(most, distance(value, index)), 0)).toBeLessThan(0.6);
  return values.reduce((sum, value) => sum + value) / values.length;
}

test('the start page takes a photo through all five operators, with their options live', async ({ page }) => {
  await open(page, '');
  const photo = await sample(page, 'chelsea');
  const check = async (title: string, expected: naive.Planes) => {
    const mean = await expectPicture(page, card(page, title), expected, title !== 'Poisson loss');
    expectClose([await factNumber(card(page, title), 'mean')], [mean], title);
  };
  const more = (title: string) => card(page, title).getByText('More options').click();

  await check('Grid sampling', naive.warp(photo, { rotate: 20, keepAspect: true, padding: 'reflection' }));
  await check('Transposed convolution', naive.upsample(photo, 3));
  await check('Adaptive max pooling', naive.pool(photo, 24, 36));
  await check('Poisson loss', naive.poisson(photo, Math.exp(1.5)));
  await check('Quantized concatenation', naive.recode(photo, 51));

  await more('Grid sampling');
  await page.getByRole('slider', { name: 'rotate' }).fill('-35');
  await choose(field(page, 'paddingMode'), 'zeros');
  await check('Grid sampling', naive.warp(photo, { rotate: -35, keepAspect: true }));
  await type(page, 'kernelSize height', 4);
  await type(page, 'kernelSize width', 4);
  await check('Transposed convolution', naive.upsample(photo, 4));
  await type(page, 'outputSize height', 7);
  await check('Adaptive max pooling', naive.pool(photo, 7, 36));
  await more('Poisson loss');
  await page.getByRole('switch', { name: 'logInput' }).uncheck();
  await check('Poisson loss', naive.poisson(photo, 1.5));
  await type(page, 'secondMax', 9);
  await check('Quantized concatenation', naive.recode(photo, 9));

  await page.getByRole('link', { name: 'Adaptive max pooling' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Adaptive max pooling');
});

const PHOTO_PRESETS: [string, string, string, (photo: naive.Planes) => Record<string, naive.Planes>][] = [
  ['grid-sample', 'shift', 'coffee', (photo) => ({ output: naive.warp(photo, { shiftX: 0.5 }) })],
  [
    'grid-sample',
    'shear',
    'coffee',
    (photo) => ({ A: naive.warp(photo, { rotate: 30 }), B: naive.warp(photo, { rotate: 30, keepAspect: true }) }),
  ],
  [
    'grid-sample',
    'aliasing',
    'brick',
    (photo) => ({ output: naive.warp({ ...photo, channels: 1 }, { zoom: 0.15, padding: 'reflection' }) }),
  ],
  [
    'conv-transpose',
    'checkerboard-photo',
    'chelsea',
    (photo) => ({ A: naive.upsample(photo, 3, 1), B: naive.upsample(photo, 4) }),
  ],
  ['adaptive-max-pool', 'photo', 'chelsea', (photo) => ({ output: naive.pool(photo, 75, 112) })],
  ['quantized-concat', 'banding', 'coffee', (photo) => ({ 'second half of the output': photo })],
];

for (const [route, preset, name, reference] of PHOTO_PRESETS) {
  test(`${route}: the preset ${preset} draws the reference's picture`, async ({ page }) => {
    await open(page, route, `preset=${preset}`);
    for (const [title, expected] of Object.entries(reference(await sample(page, name)))) {
      const figure = page.getByRole('figure', { name: title, exact: true });
      if (route !== 'quantized-concat') await expectPicture(page, figure, expected);
      else
        expect(
          (await pixelsOf(page, figure.getByRole('img'))).data.equals(
            (await pixelsOf(page, `samples/${name}.jpg`)).data,
          ),
        ).toBe(true);
    }
  });
}

test('[0, 1] beside [0, 100] leaves a photo four levels', async ({ page }) => {
  await open(page, 'quantized-concat', 'preset=banding');
  const { data } = await pixelsOf(page, page.getByRole('img', { name: 'first half of the output' }));
  expect([...new Set(data)].sort((a, b) => a - b)).toEqual([0, 100, 200, 255]);
});

test('a comparison on a photo gives the largest difference', async ({ page }) => {
  await open(page, 'conv-transpose', 'preset=checkerboard-photo');
  const photo = await sample(page, 'chelsea');
  const [a, b] = [naive.upsample(photo, 3, 1), naive.upsample(photo, 4)].map(naive.valuesOf);
  const largest = a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
  expectClose([await factNumber(page, 'largest difference')], [largest]);
});

test('the flow brush carries a pixel along its stroke, by pointer or by keyboard', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shift&shiftX=0');
  const photo = await sample(page, 'coffee');
  const result = page.getByRole('img', { name: 'output' });
  const before = await fact(page, 'mean').innerText();
  const box = await result.boundingBox();
  await page.mouse.move(box.x + 0.25 * box.width, box.y + 0.5 * box.height);
  await page.mouse.down();
  await page.mouse.move(box.x + 0.5 * box.width, box.y + 0.5 * box.height, { steps: 4 });
  await page.mouse.up();
  await expect(page).toHaveURL(/flow=1x4:0.25,0.5,0.5,0.5$/);
  await settled(page);
  const drawn = naive.fromPixels(await pixelsOf(page, result));
  for (const channel of [0, 1, 2]) expect(drawn.at(channel, 360, 640)).toBe(photo.at(channel, 360, 320));

  await result.press('Shift+ArrowDown');
  await expect(page).toHaveURL(/flow=2x4:/);
  await page.getByRole('button', { name: 'Clear flow' }).click();
  await expect(fact(page, 'mean')).toHaveText(before);
});

test('a drag on a 720p photo drops stale requests, and ends on the last value', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shift&shiftX=0');
  const sent = await page.getByRole('slider', { name: 'rotate' }).evaluate(async (slider: HTMLInputElement) => {
    const angles = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      angles.push(request.input.a.rotate);
      post.call(this, request);
    };
    for (let angle = 1; angle <= 40; angle++) {
      slider.value = String(angle);
      slider.dispatchEvent(new Event('input', { bubbles: true }));
      // Lets the page render, but not hear from the worker.
      for (let turn = 0; turn < 10; turn++) await Promise.resolve();
    }
    while (document.querySelector('[data-busy]')) await new Promise(requestAnimationFrame);
    return angles;
  });
  expect(sent).toEqual([1, 40]);
  await expectPicture(
    page,
    page.getByRole('figure', { name: 'output' }),
    naive.warp(await sample(page, 'coffee'), { rotate: 40 }),
  );
});
