// From a model's step to its operator's page, which must then give the model's number.
import type { Page } from '@playwright/test';
import { readNpy } from 'kernlet';
import { findStep, openModelPage, openOnPhoto, stepCard } from './model-support';
import { expect, expectClose, LAPTOP, open, press, probedIn, saved, settled, test } from './support';

test.use({ viewport: LAPTOP });

/** `spots` are from 0 to 1 across and down the step's picture. */
async function expectExplained(page: Page, title: string, channel: number, spots: number[][]) {
  await press(page, `Channel ${channel}`);
  await settled(page);
  const result = readNpy(await saved(page, 'Save step'));
  const heading = await stepCard(page).getByRole('heading', { level: 2 }).innerText();
  const figure = page.getByRole('figure', { name: `channel ${channel}` });
  for (const [across, down] of spots) {
    const { width, height } = await figure.getByRole('img').boundingBox();
    await figure.getByRole('img').click({ position: { x: across * width, y: down * height } });
    const [row, column] = await probedIn(figure);
    await press(page, 'Explain this cell');
    await expectCell(page, title, result.select(1, channel).select(1, row).select(1, column).item());
    await expect(page.locator('.excerpt')).toContainText(`[0, ${channel}, ${row}, ${column}]`);
    await page.goBack();
    await expect(stepCard(page)).toContainText(heading);
    await settled(page);
    expect(await probedIn(figure)).toEqual([row, column]);
  }
}

async function expectCell(page: Page, title: string, value: number) {
  await expect(page.getByRole('heading', { level: 1 })).toContainText(title);
  await expect(page.locator('.notice, .error')).toHaveCount(0);
  const shown = await page.locator('[data-grid="output"] [aria-selected="true"]').getAttribute('data-value');
  expectClose([Number(shown)], [value], title, 1e-4);
}

const SPOTS = [
  [0.02, 0.04],
  [0.47, 0.62],
  [0.98, 0.96],
];

test('a transposed convolution of six channels, a reflected bicubic sample and a global pool', async ({ page }) => {
  await openOnPhoto(page);
  await expectExplained(page, 'Transposed convolution', 3, SPOTS);
  await findStep(page, 'gridSample');
  await expectExplained(page, 'Grid sampling', 1, SPOTS);

  await findStep(page, 'MaxPool');
  const { data } = readNpy(await saved(page, 'Save step'));
  await press(page, 'Explain this cell');
  await expectCell(page, 'Adaptive max pooling', data[2]);
  await page.getByRole('button', { name: 'Increase outputSize width' }).click();
  await expect(page.locator('.excerpt')).toHaveCount(0);
});

test('the spatial transformer’s sampling, and its adaptive pool', async ({ page }) => {
  await openModelPage(page);
  await expectExplained(page, 'Grid sampling', 2, SPOTS);
  await findStep(page, 'maxPool');
  await expectExplained(page, 'Adaptive max pooling', 5, SPOTS);
});

test('a look at a cell leaves the visitor’s own work on that operator’s page', async ({ page }) => {
  await open(page, 'grid-sample', 'preset=taps&rotate=7');
  await page.getByRole('link', { name: 'Your model' }).click();
  await press(page, 'Spatial transformer');
  await settled(page);
  await press(page, 'Explain this cell');
  await press(page, 'Back to the model');
  await expect(stepCard(page)).toContainText('gridSample');
  await page.locator('.top-bar').getByRole('link', { name: /^Grid/ }).click();
  await expect(page).toHaveURL(/rotate=7/);
});
