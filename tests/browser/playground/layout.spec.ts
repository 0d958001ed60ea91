import { arithmetic, cells, expect, LAPTOP, open, PAGES, paste, PHONE, test } from './support';

test.use({ viewport: LAPTOP });

test('the start page shows all five operators on a laptop’s screen', async ({ page }) => {
  await open(page, '');
  await expect(page.getByRole('region')).toHaveCount(6);
  for (const tile of await page.getByRole('region').all()) await expect(tile).toBeInViewport({ ratio: 1 });
});

test('the input comes before the output, among the numbers and on a photo', async ({ page }) => {
  for (const route of ['grid-sample', 'conv-transpose', 'adaptive-max-pool']) {
    for (const view of ['numbers', 'photo']) {
      await open(page, route, `view=${view}&compare=false`);
      const [input, output] = await Promise.all(
        ['input', 'output'].map((name) => page.getByRole('figure', { name, exact: true }).boundingBox()),
      );
      expect(input.x + input.width, `${route}, ${view}`).toBeLessThan(output.x);
    }
  }
});

test('on a phone, the arithmetic is right under the output', async ({ page }) => {
  await page.setViewportSize(PHONE);
  for (const route of PAGES) {
    await open(page, route);
    const [cell, sum] = await Promise.all([cells(page, 'output').last().boundingBox(), arithmetic(page).boundingBox()]);
    expect(sum.y - cell.y, route).toBeGreaterThan(cell.height);
    // A row of cropped cells may lie between them.
    expect(sum.y - cell.y, route).toBeLessThan(3 * cell.height);
  }
});

test('the sample point never covers a weight', async ({ page }) => {
  await open(page, 'grid-sample');
  await paste(page, '1 2 3 4 5 6 7 8\n'.repeat(8));
  // Its point is pixel (1.31, 1.31), in the corner that holds a label.
  await cells(page, 'output').nth(9).hover();
  // Labels let the pointer through, which would hide them from the search below.
  await page.addStyleTag({ content: '.badge { pointer-events: auto }' });
  const overlaps = await page.getByRole('button', { name: 'Sample point' }).evaluate((point) => {
    const { left, top, width, height } = point.getBoundingClientRect();
    return [0, 0.5, 1]
      .flatMap((down) => [0, 0.5, 1].map((across) => [left + across * width, top + down * height]))
      .map(([x, y]) => document.elementsFromPoint(x, y))
      .filter((stack) => stack.includes(point) && stack.some((part) => part.matches('.badge')))
      .map(([uppermost]) => uppermost.className);
  });
  expect(new Set(overlaps)).toEqual(new Set(['badge']));
});

test('the pool’s four grids share a row, and on a phone its label clears the winning digit', async ({ page }) => {
  await open(page, 'adaptive-max-pool', 'outputSize=3,4');
  const [input, unpooled] = await Promise.all(
    ['input', 'unpooled'].map((name) => page.getByRole('figure', { name }).boundingBox()),
  );
  expect(unpooled.y).toBe(input.y);

  await page.setViewportSize(PHONE);
  await open(page, 'adaptive-max-pool', 'preset=no-stride');
  const gap = await page.locator('[data-marks~="winner"]').evaluate((cell) => {
    const { top, height } = cell.getBoundingClientRect();
    const digitEnd = top + (height + parseFloat(getComputedStyle(cell).fontSize)) / 2;
    return cell.querySelector('.badge').getBoundingClientRect().top - digitEnd;
  });
  expect(gap).toBeGreaterThanOrEqual(0);
});

test('the recipes are set apart in the navigation, and explained on the start page', async ({ page }) => {
  await open(page, '');
  const names = ['Fit counts', 'Align photos', 'Enlarge'];
  await page.getByRole('button', { name: 'Recipes' }).click();
  await expect(page.locator('[popover]').getByRole('link')).toHaveText(names);
  await page.keyboard.press('Escape');
  await page.setViewportSize({ width: 1100, height: 800 });
  await expect(page.getByRole('banner').getByRole('link', { name: 'Manual' })).toBeInViewport({ ratio: 1 });
  const recipes = page.getByRole('navigation', { name: 'Recipes' });
  await expect(recipes.getByRole('link')).toHaveText(names);
  await recipes.getByRole('link', { name: 'Align photos' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Alignment');
});
