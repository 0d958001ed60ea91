import { readFile } from 'node:fs/promises';
import { test as base, expect as baseExpect, type Locator, type Page } from '@playwright/test';

export const expect = baseExpect.configure({ timeout: 20_000 });

export const PHONE = { width: 390, height: 844 };
export const LAPTOP = { width: 1360, height: 900 };

export const PAGES = ['grid-sample', 'conv-transpose', 'adaptive-max-pool', 'poisson-loss', 'quantized-concat'];

/** Every test also fails on a console error, and on any request that leaves the site's own folder. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL) && !/^(blob|data):/.test(url)) faults.push(`requested ${url}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Waits until the page has drawn, and the worker has answered its latest request. */
export async function settled(page: Page) {
  await page.waitForFunction(() => document.querySelector('h1') && !document.querySelector('[data-busy]'));
}

export async function open(page: Page, route: string, query = '') {
  await page.goto(`./#/${route}${query && `?v=1&${query}`}`);
  await settled(page);
}

export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const cells = (page: Page, grid: string) => page.locator(`[data-grid="${grid}"] [data-index]`);
export const fact = (within: Page | Locator, name: string) => within.locator(`[data-fact="${name}"] dd`);
export const field = (page: Page, name: string) => page.locator(`[data-field="${name}"]`);
export const notice = (page: Page) => page.locator('.notice p');
export const arithmetic = (page: Page) => card(page, 'Cell by cell').getByRole('group', { name: 'Arithmetic' });
export const presets = (page: Page) => page.getByRole('group', { name: 'Presets' }).getByRole('button');
export const shapeOf = (page: Page, figure: string) =>
  page.getByRole('figure', { name: figure, exact: true }).locator('.shape');

export const toNumber = (text: string) => Number(text.replaceAll('−', '-').replace('∞', 'Infinity'));
export const factNumber = async (within: Page | Locator, name: string) =>
  toNumber(await fact(within, name).innerText());

/** A grid's numbers at full precision. */
export const valuesOf = (page: Page, grid: string) =>
  cells(page, grid).evaluateAll((all) => all.map((cell) => Number(cell.dataset.value)));

/** The flat indices of a grid's cells that carry `mark`. */
export const marked = (page: Page, grid: string, mark = 'source') =>
  page
    .locator(`[data-grid="${grid}"] [data-index][data-marks~="${mark}"]`)
    .evaluateAll((all) => all.map((cell) => Number(cell.dataset.index)));

/** The row and column that a picture reads out. */
export async function probedIn(figure: Locator) {
  const [, row, column] = /row (\d+), column (\d+):/.exec(await figure.locator('.readout').innerText());
  return [Number(row), Number(column)];
}

/** The small result: the output grid, or the reduced loss. */
export async function resultOf(page: Page) {
  const loss = card(page, 'Cell by cell').locator('[data-fact^="loss ("] dd');
  return (await loss.count()) > 0 ? [toNumber(await loss.innerText())] : valuesOf(page, 'output');
}

export function expectClose(actual: number[], expected: number[], label = '', tolerance = 2e-5) {
  const near = (value: number, index: number) =>
    Math.abs(value - expected[index]) <= tolerance * Math.max(1, Math.abs(expected[index])) &&
    isFinite(expected[index]);
  expect(
    actual.map((value, index) => (near(value, index) ? expected[index] : value)),
    label,
  ).toEqual(expected);
}

/** Calls `visit` on each preset of the open page, with its id. */
export async function forEachPreset(page: Page, visit: (id: string) => Promise<void>) {
  for (const preset of await presets(page).all()) {
    await preset.click();
    await settled(page);
    await visit(/preset=([\w-]+)/.exec(await page.evaluate(() => location.hash))[1]);
  }
}

export async function choose(within: Page | Locator, name: string) {
  await within.getByRole('radio', { name, exact: true }).check();
}

export async function type(page: Page, name: string, value: string | number) {
  await page.getByRole('textbox', { name, exact: true }).fill(String(value));
  await settled(page);
}

/** Gives `text` to the open paste dialog. */
export async function submit(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Numbers' }).fill(text);
  await page.getByRole('button', { name: 'Use these numbers' }).click();
}

export async function paste(page: Page, text: string) {
  await page.getByRole('button', { name: 'Paste input' }).click();
  await submit(page, text);
}

export async function saved(page: Page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFile(await download.path());
}

/** The RGBA bytes of a canvas, or of an image at an address. */
export async function pixelsOf(page: Page, source: Locator | string) {
  const handle = typeof source === 'string' ? source : await source.elementHandle();
  const { base64, width, height } = await page.evaluate(async (from) => {
    const bitmap = await createImageBitmap(typeof from === 'string' ? await (await fetch(from)).blob() : from);
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
    context.drawImage(bitmap, 0, 0);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([context.getImageData(0, 0, bitmap.width, bitmap.height).data]));
    await new Promise((resolve) => (reader.onload = resolve));
    return { base64: reader.result.split(',')[1], width: bitmap.width, height: bitmap.height };
  }, handle);
  return { data: Buffer.from(base64, 'base64'), width, height };
}
