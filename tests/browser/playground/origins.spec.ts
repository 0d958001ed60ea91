import type { Page } from '@playwright/test';
import { card, expect, open, pixelsOf, probedIn, settled, test } from './support';

const figure = (page: Page, name: string) => page.getByRole('figure', { name, exact: true });
const origin = (page: Page) => page.locator('.origin');

/** Points at a share of a picture's width and height. Gives the row and column that it reads out. */
async function pointAt(page: Page, name: string, across: number, down: number) {
  const picture = figure(page, name).getByRole('img');
  const { width, height } = await picture.boundingBox();
  await picture.hover({ position: { x: across * width, y: down * height } });
  await settled(page);
  return probedIn(figure(page, name));
}

test('a warped pixel marks where it was read, inside the photo or not', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shift');
  // The width of 1280 spans 2, so a shift of 0.5 is 320 pixels.
  const [row, column] = await pointAt(page, 'output', 0.3, 0.4);
  expect(await probedIn(figure(page, 'input'))).toEqual([row, column + 320]);
  await expect(origin(page)).toHaveText(
    `Output row ${row}, column ${column} reads the input at row ${row}, column ${column + 320}.`,
  );
  const [mark, input] = await Promise.all(
    ['.probe', '.picture'].map((part) => figure(page, 'input').locator(part).boundingBox()),
  );
  expect((mark.x + mark.width / 2 - input.x) / input.width).toBeCloseTo(0.55, 2);

  await pointAt(page, 'output', 0.9, 0.2);
  await expect(origin(page)).toContainText('outside');
  await expect(figure(page, 'input').locator('.probe')).toHaveCount(0);
  await pointAt(page, 'input', 0.2, 0.2);
  await expect(figure(page, 'output').locator('.probe')).toHaveCount(0);

  await open(page, 'grid-sample', 'preset=shift&paddingMode=reflection');
  const [y, x] = await pointAt(page, 'output', 0.9, 0.2);
  await expect(origin(page)).toContainText(`the padding moves to row ${y}, column ${2 * 1280 - 1 - (x + 320)}.`);
});

test('in a comparison, the source is that of the side under the pointer', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=shift&compare=true&b.shiftX=-0.5');
  for (const [name, shift] of Object.entries({ B: -320, A: 320 })) {
    const [row, column] = await pointAt(page, name, 0.5, 0.3);
    expect(await probedIn(figure(page, 'input'))).toEqual([row, column + shift]);
  }
});

test('a pooled pixel marks its window and its winner', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=photo&photoSize=3,4');
  expect(await pointAt(page, 'output', 0.4, 0.5)).toEqual([1, 1]);
  // Of 300 × 451: floor(451 / 4) up to ceil(2 × 451 / 4).
  await expect(origin(page)).toContainText('rows 100 to 199, columns 112 to 225');
  const { data, width } = await pixelsOf(page, 'samples/chelsea.jpg');
  const red = ([y, x]: number[]) => data[4 * (y * width + x)];
  const window = Array.from({ length: 100 * 114 }, (_, at) => [100 + Math.floor(at / 114), 112 + (at % 114)]);
  const winner = window.reduce((best, pixel) => (red(pixel) > red(best) ? pixel : best));
  for (const name of ['input', 'unpooled']) expect(await probedIn(figure(page, name))).toEqual(winner);
  await expect(figure(page, 'input').locator('.block')).toBeVisible();
});

test('a convolved pixel marks the pixels that stamped it', async ({ page }) => {
  await open(page, 'conv-transpose', 'preset=stamps&view=photo&kernelSize=4,4&padding=60,60');
  // Input pixel i covers 2i − 60 to 2i − 57.
  const [top, left] = (await pointAt(page, 'output', 0.1, 0.1)).map((at) => Math.ceil((at + 57) / 2));
  await expect(origin(page)).toContainText(`rows ${top} to ${top + 1}, columns ${left} to ${left + 1}.`);
  expect(await probedIn(figure(page, 'input'))).toEqual([top, left]);
});

test('on the start page, pointing at a result marks nothing in the input', async ({ page }) => {
  await open(page, '');
  const [input, turned] = [card(page, 'The input'), card(page, 'Grid sampling')];
  const before = await Promise.all([input, turned].map(probedIn));
  await turned.getByRole('img').hover({ position: { x: 9, y: 9 } });
  await expect.poll(() => probedIn(turned)).not.toEqual(before[1]);
  expect(await probedIn(input)).toEqual(before[0]);
});
