import AxeBuilder from '@axe-core/playwright';
import { cells, expect, field, LAPTOP, open, PAGES, PHONE, pick, presets, test } from './support';

const VIEWS = [
  [''],
  ['speed'],
  ...PAGES.map((route) => [route]),
  ['grid-sample', 'preset=shear&photo=chelsea'],
  ['poisson-loss', 'preset=visits'],
  ['conv-transpose', 'preset=not-zeros&stride=0,0'],
  ['grid-sample', 'preset=taps&view=gradient'],
  ['poisson-loss', 'view=gradient'],
  ['manual'],
  ['manual/gradients'],
  ['fit-counts'],
  ['align', 'steps=3'],
  ['super-resolution', 'preset=edges'],
  ['grid-sample', 'view=live'],
  ['model'],
  ['model', 'preset=page-finder', 'models/unsupported.onnx'],
  ['fit-counts', '', 'tables/totals-row.csv'],
  ['adaptive-max-pool', '', 'arrays/batch.npy'],
];

const SCREENS = [
  { colorScheme: 'light', viewport: LAPTOP },
  { colorScheme: 'dark', viewport: PHONE },
] as const;

for (const screen of SCREENS) {
  test.describe(`${screen.colorScheme}, ${screen.viewport.width} px wide`, () => {
    test.use(screen);

    for (const [route, query, file] of VIEWS) {
      test(`#/${route} ${file ?? query ?? ''} has no serious axe finding, and fits the screen`, async ({ page }) => {
        await open(page, route, query);
        const drawer = page.getByRole('button', { name: /^Options/ });
        if (await drawer.isVisible()) await drawer.click();
        if (file) await pick(page, file);
        await expect(page.locator('html')).toHaveAttribute('data-theme', screen.colorScheme);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
          screen.viewport.width,
        );
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ resultTypes: ['violations'] })
          .analyze();
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      });
    }
  });
}

test('the keyboard alone picks a preset, changes an option and inspects a cell', async ({ page }) => {
  await open(page, 'grid-sample');
  const tabTo = async (target) => {
    for (let presses = 0; presses < 60; presses++) {
      await page.keyboard.press('Tab');
      if (await target.evaluate((element) => element.contains(document.activeElement))) return;
    }
    throw new Error(`Tab never reached ${target}`);
  };
  await tabTo(page.getByRole('button', { name: 'Nearest ties' }));
  await page.keyboard.press('Enter');
  await tabTo(field(page, 'mode'));
  await page.keyboard.press('ArrowLeft');
  await expect(cells(page, 'output')).toHaveText(['0.5', '1.5', '2.5', '3.5']);
  await tabTo(page.locator('[data-grid="input"]'));
  await page.keyboard.press('ArrowRight');
  await page.keyboard.type('-7');
  await tabTo(page.locator('[data-grid="output"]'));
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByRole('group', { name: 'Arithmetic' })).toContainText('0.5 × 0 + 0.5 × (−7)');
});

test('on a phone, each operator opens with its result on the screen', async ({ page }) => {
  await page.setViewportSize(PHONE);
  for (const route of PAGES) {
    await open(page, route);
    const [grid, drawer] = await Promise.all(
      [page.locator('[data-grid="output"]'), page.getByRole('complementary')].map((part) => part.boundingBox()),
    );
    expect(grid.y + grid.height, route).toBeLessThan(drawer.y);
  }
});

test('the chosen theme is kept', async ({ page }) => {
  await open(page, 'speed');
  await page.getByRole('button', { name: 'Use the dark theme' }).click();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('the result is one Tab from the top, and one from the last preset', async ({ page }) => {
  const results = [...PAGES.map((route) => [route, '']), ['grid-sample', 'preset=shift'], ['super-resolution', '']];
  const result = page
    .locator('[data-grid="output"] [aria-selected="true"], figure:not([aria-label="input"]) canvas')
    .first();
  for (const [route, query] of results) {
    await page.goto('about:blank');
    await open(page, route, query);
    for (let round = 0; round < 2; round++) {
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await expect(result, route).toBeFocused();
      await presets(page).last().focus();
    }
  }
});

test('the top bar’s links fit at every width that has them on the first line', async ({ page }) => {
  await open(page, '');
  for (const width of [960, 1024, 1120, 1344]) {
    await page.setViewportSize({ width, height: 800 });
    const overflow = await page.locator('.top-bar nav').evaluate((nav) => nav.scrollWidth - nav.clientWidth);
    expect(overflow, `at ${width} px`).toBe(0);
  }
});
