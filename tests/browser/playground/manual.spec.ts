import { readdirSync } from 'node:fs';
import { expect, open, PHONE, test } from './support';

const chapters = readdirSync(new URL('../../../docs', import.meta.url)).filter((file) => file.endsWith('.md'));

test('the manual leads to every page of docs/, and its links, anchors and pictures all work', async ({ page }) => {
  await open(page, 'speed');
  await page.getByRole('contentinfo').getByRole('link', { name: 'Manual' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Getting started');
  const links = new Set(['#/manual']);
  for (const link of links) {
    await page.goto(`./${link}`);
    await expect(page.locator('.manual:not([data-busy]) h1'), link).toBeVisible();
    const anchor = /at=(.+)/.exec(link)?.[1];
    if (anchor) await expect(page.locator(`[id="${anchor}"]`), link).toBeInViewport();
    await page.locator('.manual img').evaluateAll((all) => Promise.all(all.map((image) => image.decode())));
    const found = await page.locator('.manual a').evaluateAll((all) => all.map((own) => own.getAttribute('href')));
    for (const href of found) if (!href.startsWith('https://')) links.add(href);
  }
  for (const file of chapters) expect([...links]).toContain(`#/manual/${file.replace('.md', '')}`);
});

test('the licences name the samples’ authors, the library’s parts, the style sheet and the typeface', async ({
  page,
}) => {
  await open(page, 'speed');
  await page.getByRole('link', { name: 'Licences and credits' }).click();
  for (const text of [
    'Rachel Michetti',
    'PaddlePaddle Authors. All Rights Reserved',
    'The Kernlet authors',
    'QuantStack',
    'preact',
    '@picocss/pico',
    'SIL OPEN FONT',
  ]) {
    await expect(page.getByRole('main')).toContainText(text);
  }
});

test('a page that the manual lacks says so', async ({ page }) => {
  await page.goto('./#/manual/gone');
  await expect(page.getByRole('alert')).toHaveText('The manual has no such page.');
  await page.getByRole('link', { name: 'Getting started' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Getting started');
});

test('the sidebar marks the open chapter and leads to its sections, and folds away on a phone', async ({ page }) => {
  await open(page, 'manual/playground');
  const sidebar = page.getByRole('navigation', { name: 'Manual' });
  await expect(sidebar.locator('[aria-current]')).toHaveText('Playground');
  await sidebar.getByRole('link', { name: 'Traces' }).click();
  await expect(page.getByRole('heading', { name: 'Traces' })).toBeInViewport();
  await expect(sidebar.locator('[aria-current]')).toBeInViewport();

  await page.setViewportSize(PHONE);
  await expect(sidebar.getByRole('link')).toHaveCount(0);
  await sidebar.getByRole('button', { name: 'Contents' }).click();
  await sidebar.getByRole('link', { name: 'Performance' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Performance');
  await expect(sidebar.getByRole('link')).toHaveCount(0);
});
