import { arithmetic, card, cells, choose, expect, expectClose, marked, open, PHONE, test, valuesOf } from './support';

test('grid-sample: a cell marks its 1, 4 or 16 taps, and the padding is drawn', async ({ page }) => {
  await open(page, 'grid-sample');
  await cells(page, 'output').nth(0).hover();
  expect(await marked(page, 'input')).toEqual([0, 1]);
  await expect(arithmetic(page)).toContainText('0.625 × 1 + 0.375 × 2 + 0 × 0 + 0 × 0 = 1.375');

  // The point is pixel (1.3, 1.7) of a 4 × 4 input.
  const taps = { nearest: [9], bilinear: [5, 6, 9, 10], bicubic: [...Array(16).keys()] };
  for (const [mode, sources] of Object.entries(taps)) {
    await open(page, 'grid-sample', `preset=taps&points=1x1x2:-0.1,0.1&mode=${mode}`);
    await expect.poll(() => marked(page, 'input')).toEqual(sources);
  }

  const rows = {
    zeros: [0, 0, 1, 2, 3, 4, 0, 0],
    border: [1, 1, 1, 2, 3, 4, 4, 4],
    reflection: [3, 2, 1, 2, 3, 4, 3, 2],
  };
  for (const [padding, row] of Object.entries(rows)) {
    await open(page, 'grid-sample', `preset=align-corners&mode=bicubic&paddingMode=${padding}`);
    const drawn = page.locator('[data-grid="input"] [role="row"]').nth(2).getByRole('gridcell');
    await expect.poll(() => drawn.evaluateAll((all) => all.map((cell) => Number(cell.dataset.value)))).toEqual(row);
  }
});

test('grid-sample: the point follows the pointer and the arrow keys', async ({ page }) => {
  await open(page, 'grid-sample');
  await cells(page, 'output').nth(0).focus();
  const point = page.getByRole('button', { name: 'Sample point' });
  await point.dragTo(cells(page, 'input').nth(2));
  expectClose([(await valuesOf(page, 'output'))[0]], [3], '', 0.01);
  await point.press('ArrowRight');
  expectClose(await valuesOf(page, 'output'), [3.25, 2.125, 2.875, 3.625], '', 0.01);
  await page.getByRole('button', { name: 'Use the affine grid' }).click();
  await expect(cells(page, 'output').first()).toHaveText('1.375');
});

test('conv-transpose: a cell marks its inputs and weights', async ({ page }) => {
  await open(page, 'conv-transpose');
  // It opens on a cell that four stamps reach.
  await expect(cells(page, 'output').nth(6)).toHaveAttribute('aria-selected', 'true');
  expect(await marked(page, 'input')).toEqual([0, 1, 3, 4]);
  expect(await marked(page, 'weight')).toEqual([0, 2, 6, 8]);
  await expect(arithmetic(page)).toContainText('1 × 1 + 2 × 1 + 4 × 1 + 5 × 1 = 12');
  await open(page, 'conv-transpose', 'preset=groups');
  await cells(page, 'output').nth(9).hover();
  expect(await marked(page, 'input')).toEqual([8, 12]);
  await open(page, 'conv-transpose', 'preset=holes');
  await cells(page, 'output').nth(1).hover();
  await expect(arithmetic(page)).toContainText('no stamp reaches it = 0');
});

test('conv-transpose: the stamps add up to the output', async ({ page }) => {
  await open(page, 'conv-transpose', 'preset=not-zeros');
  const stamps = card(page, 'Stamp by stamp');
  await stamps.getByRole('slider').fill('1');
  expect(await valuesOf(page, 'sum so far')).toEqual([1, 1, 0, 0, 0, 0]);
  await expect(stamps.locator('.cell[data-marks~="ghost"]')).toHaveText(['1']);
  await stamps.getByRole('button', { name: 'Step' }).click();
  expect(await valuesOf(page, 'sum so far')).toEqual([1, 2, 1, 1, 0, 0]);
  expect(await marked(page, 'sum so far')).toEqual([1, 2, 3]);
  await stamps.getByRole('button', { name: 'Play' }).click();
  await expect.poll(() => valuesOf(page, 'sum so far')).toEqual([1, 2, 1, 2, 1, 1]);
});

test('adaptive-max-pool: the arrow keys walk the output, marking each window and winner', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'preset=five-to-three&input=2x5:1,8,2,3,4,0,5,9,6,7&outputSize=2,3');
  await cells(page, 'output').nth(0).focus();
  expect(await marked(page, 'input')).toEqual([0, 1]);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowDown');
  expect(await marked(page, 'input')).toEqual([6, 7, 8]);
  expect(await marked(page, 'input', 'winner')).toEqual([7]);
  expect(await marked(page, 'input', 'hatched')).toEqual([1, 3, 6, 8]);
  await expect(arithmetic(page)).toContainText('[floor(1 × 5 / 3), ceil(2 × 5 / 3)) = [1, 4)');
  await expect(arithmetic(page)).toContainText('max(5, 9, 6) = 9');
  await expect(arithmetic(page)).toContainText('1 × 5 + 2 = 7');
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, viewport: PHONE });

  test('poisson-loss: a tapped cell marks the elements that were broadcast to it', async ({ page }) => {
    await open(page, 'poisson-loss', 'preset=broadcast');
    await cells(page, 'output').nth(5).tap();
    expect([await marked(page, 'input'), await marked(page, 'target')]).toEqual([[1], [2]]);
    await expect(arithmetic(page)).toContainText('2.71828 − 7 × 1 = −4.28172');
  });

  test('the sum is that of the chosen side, which is switched with the drawer shut', async ({ page }) => {
    await open(page, 'grid-sample');
    await cells(page, 'output').nth(0).tap();
    await expect(arithmetic(page)).toContainText('= 1.375');
    await expect(card(page, 'Cell by cell').getByText('For B')).toBeInViewport({ ratio: 1 });
    await choose(card(page, 'Cell by cell'), 'For B');
    await expect(cells(page, 'output')).toHaveText(['1', '2', '3', '4']);
    await expect(arithmetic(page)).toContainText('1 × 1 + 0 × 2 + 0 × 0 + 0 × 0 = 1');
    await page.getByRole('button', { name: 'Options' }).tap();
    await expect(page.getByRole('radio', { name: 'Edit B' })).toBeChecked();
  });
});

test('quantized-concat: a cell marks its code, recoded or copied', async ({ page }) => {
  await open(page, 'quantized-concat');
  await cells(page, 'output').nth(11).hover();
  expect([await marked(page, 'first'), await marked(page, 'second')]).toEqual([[7], []]);
  await expect(arithmetic(page)).toContainText('round(1 × 2.55) − 0 = 3');
  await cells(page, 'output').nth(5).hover();
  expect([await marked(page, 'first'), await marked(page, 'second')]).toEqual([[], [1]]);
  await expect(arithmetic(page)).toContainText('copied: 40');
});
