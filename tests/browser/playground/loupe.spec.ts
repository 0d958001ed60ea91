import { expect, LAPTOP, open, PHONE, pixelsOf, probedIn, test } from './support';

const SIDE = 15;

const PHOTOS = [
  ['', ''],
  ['grid-sample', 'preset=shear'],
  ['grid-sample', 'preset=swirl'],
  ['conv-transpose', 'preset=checkerboard-photo'],
  ['quantized-concat', 'preset=banding'],
];

const coloursIn = (data: Buffer) => new Set(data.toString('hex').match(/.{8}/g)).size;

for (const viewport of [LAPTOP, PHONE]) {
  test(`at ${viewport.width} px, every loupe opens on some detail and enlarges it four times or more`, async ({
    page,
  }) => {
    await page.setViewportSize(viewport);
    for (const [route, query] of PHOTOS) {
      await open(page, route, query);
      const loupes = await page.locator('.loupe').all();
      expect(loupes.length).toBeGreaterThan(1);
      for (const loupe of loupes) {
        expect(coloursIn((await pixelsOf(page, loupe)).data), query).toBeGreaterThan(1);
        expect(await loupe.evaluate((canvas) => canvas.clientWidth), query).toBeGreaterThanOrEqual(4 * SIDE);
      }
    }
  });
}

test('with mismatched corners the loupe opens far from the centre, where the samplers agree', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=align-corners&view=photo');
  const [row, column] = await probedIn(page.getByRole('figure', { name: 'A', exact: true }));
  expect(Math.max(Math.abs(row / 720 - 0.5), Math.abs(column / 1280 - 0.5))).toBeGreaterThan(0.25);
});

test('the loupe follows the pointer, and holds the pixels around it', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shift&photo=chelsea');
  const figure = page.getByRole('figure', { name: 'input' });
  const box = await figure.getByRole('img').boundingBox();
  await figure.getByRole('img').hover({ position: { x: box.width / 4, y: box.height / 4 } });
  const [row, column] = await probedIn(figure);
  expect(Math.hypot(row - 300 / 4, column - 451 / 4)).toBeLessThan(3);
  const { data, width } = await pixelsOf(page, 'samples/chelsea.jpg');
  const lines = Array.from({ length: SIDE }, (_, line) => {
    const start = 4 * ((row - 7 + line) * width + column - 7);
    return data.subarray(start, start + 4 * SIDE);
  });
  expect((await pixelsOf(page, figure.locator('.loupe'))).data).toEqual(Buffer.concat(lines));
});
