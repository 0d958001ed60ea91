import type { Locator, Page } from '@playwright/test';
import { init, tensor, writeNpy } from 'kernlet';
import * as naive from './naive';
import {
  card,
  choose,
  expect,
  expectClose,
  fact,
  factNumber,
  field,
  notice,
  open,
  pixelsOf,
  probedIn,
  settled,
  shapeOf,
  test,
  toNumber,
  type,
  typeInto,
} from './support';

const sample = async (page: Page, name: string, channels = 3) =>
  naive.fromPixels(await pixelsOf(page, `samples/${name}.jpg`), channels);

/** Checks the pixel that is read out and, for a picture in its own colours, every pixel drawn. Gives the mean. */
async function expectPicture(page: Page, within: Locator, expected: naive.Planes, ownColours = true) {
  await settled(page);
  const { channels, height, width } = expected;
  const readout = within.locator('.readout');
  const [row, column] = await probedIn(within);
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
    'grid-sample',
    'swirl',
    'coffee',
    (photo) => ({ output: naive.warp(photo, { swirl: 2.5, lens: 0.3, padding: 'reflection' }) }),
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

test('a drag on a 720p photo drops stale requests, shows a preview, and ends on the full picture', async ({ page }) => {
  await page.clock.install();
  await open(page, 'grid-sample', 'preset=shift&shiftX=0');
  // With the clock stopped, the drag does not end.
  await page.clock.pauseAt(Date.now() + 60_000);
  const sent = await page.getByRole('slider', { name: 'rotate' }).evaluateHandle(async (slider: HTMLInputElement) => {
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
    return angles;
  });
  await page.clock.runFor(100);
  const output = page.getByRole('figure', { name: 'output' });
  await expect(output).toContainText('Preview');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 3, 270, 480]');
  expect(await sent.jsonValue()).toEqual([1, 40]);

  await page.clock.resume();
  await expectPicture(page, output, naive.warp(await sample(page, 'coffee'), { rotate: 40 }));
  await expect(output).not.toContainText('Preview');
  await expect(page.getByRole('group', { name: 'Code' })).toContainText('0.76604444'); // cos 40°
});

test('in a drag, options are judged on the whole photo and not on its smaller copy', async ({ page }) => {
  await page.clock.install();
  await open(page, 'conv-transpose', 'preset=stamps&view=photo&stride=6,1&padding=1,1');
  await page.clock.pauseAt(Date.now() + 60_000);
  const drag = async (name: string, values: string[]) => {
    for (const value of values) await typeInto(page.getByRole('textbox', { name, exact: true }), value);
    await page.clock.runFor(50);
  };
  // The copy is 80 pixels wide, which this padding would crop to nothing.
  await drag('padding width', ['2', '60']);
  await expect(shapeOf(page, 'output')).toHaveText('[1, 3, 1795, 333]');
  await drag('stride height', ['64']);
  await expect(page.getByRole('alert')).toContainText('too large to draw');
  await expect(shapeOf(page, 'output')).toHaveText('[1, 3, 1795, 333]');
});

async function openArray(page: Page, data: Float32Array, shape: number[]) {
  await init();
  const buffer = Buffer.from(writeNpy(tensor(data, shape)));
  await page.getByLabel('Open a file').setInputFiles({ name: 'own.npy', mimeType: 'application/octet-stream', buffer });
  await expect(notice(page)).toContainText('Opened own.npy');
  await settled(page);
}

for (const deviceScaleFactor of [1, 2]) {
  test.describe(`at ${deviceScaleFactor} device pixels to a pixel`, () => {
    test.use({ deviceScaleFactor });

    test('a checkerboard that is too fine for the screen shows no moiré', async ({ page }) => {
      await open(page, 'conv-transpose', 'preset=checkerboard-photo&compare=false');
      await openArray(page, new Float32Array(300 * 451).fill(0.5), [300, 451]);
      const shot = await page.getByRole('img', { name: 'output' }).screenshot();
      const { data, width, height } = await pixelsOf(page, `data:image/png;base64,${shot.toString('base64')}`);
      const start = 4 * width * Math.floor(height / 4);
      const row = data.subarray(start + 40, start + 4 * width - 40).filter((_, at) => at % 4 === 0);
      // The overlaps 1, 2, 2 and 4 give the levels 57, 113, 113 and 227.
      expect([...new Set(row)]).toEqual([128]);
    });
  });
}

test('NaN and the infinities have colours of their own on a photo', async ({ page }) => {
  await open(page, 'adaptive-max-pool');
  const planes = new Float32Array(3 * 20 * 20).fill(0.2);
  [planes[0], planes[401], planes[802]] = [NaN, Infinity, -Infinity];
  await openArray(page, planes, [3, 20, 20]);
  const { data } = await pixelsOf(page, page.getByRole('img', { name: 'input' }));
  const swatches = await page
    .locator('.colour-scale i:not(.ramp)')
    .evaluateAll((all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor));
  const drawn = [0, 4, 8, 12].map((at) => `rgb(${data.subarray(at, at + 3).join(', ')})`);
  expect(drawn).toEqual([...swatches, 'rgb(51, 51, 51)']);
});

test('a kernel’s first run is drawn without a time, which a second run supplies', async ({ page }) => {
  await page.clock.install();
  await open(page, 'grid-sample', 'preset=shift&photo=chelsea&rotate=10');
  const before = await fact(page, 'mean').innerText();
  await page.clock.pauseAt(Date.now() + 60_000);
  await choose(page, 'bicubic');
  await expect(fact(page, 'mean')).not.toHaveText(before);
  await expect(fact(page, 'kernel time')).toHaveText('…');
  await page.clock.resume();
  await expect(fact(page, 'kernel time')).toHaveText(/\d ms$/);
});
