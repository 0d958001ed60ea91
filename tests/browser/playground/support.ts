import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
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
  await typeInto(page.getByRole('textbox', { name, exact: true }), value);
  await settled(page);
}

/** Replaces an input's text key by key, and leaves it unfinished. */
export async function startTyping(input: Locator, value: string | number) {
  await input.selectText();
  await input.press('Backspace');
  await input.pressSequentially(String(value));
}

export async function typeInto(input: Locator, value: string | number) {
  await startTyping(input, value);
  await input.press('Enter');
}

export const press = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true }).click();
export const dialog = (page: Page) => page.getByRole('dialog');

/** Accepts what the import dialog shows. */
export async function accept(page: Page) {
  await press(page, 'Use these numbers');
  await expect(dialog(page)).toHaveCount(0);
  await settled(page);
}

export const fixture = (name: string) => readFileSync(new URL(`files/${name}`, import.meta.url));

/** Waits for a file to be opened or refused, or to be shown in the import dialog. */
async function arrived(page: Page, name: string) {
  await expect(page.locator('.notice p, dialog h2, dialog .error').filter({ hasText: name }).first()).toBeVisible({
    timeout: 50_000,
  });
  await settled(page);
}

export async function pick(page: Page, name: string, content: Uint8Array | string = fixture(name)) {
  const file = { name: path.basename(name), mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
  await page.getByLabel('Open a file').setInputFiles(file);
  await arrived(page, file.name);
}

export async function drop(on: Locator, name: string, content: Uint8Array | string) {
  await on.evaluate(
    (target, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      target.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, Buffer.from(content).toString('base64')],
  );
  await arrived(on.page(), name);
}

export const coefficients = (page: Page) =>
  page.locator('[data-coefficient]').evaluateAll((all) => all.map((cell) => Number(cell.dataset.coefficient)));

export async function runToTheEnd(page: Page, status = 'converged') {
  await settled(page);
  await press(page, 'Run');
  await expect(fact(page, 'status')).toHaveText(status, { timeout: 100_000 });
  await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeDisabled();
}

/** Gives `text` to the open paste dialog. */
export async function submit(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Numbers' }).fill(text);
  await page.getByRole('button', { name: 'Use these numbers' }).click();
}

export async function paste(page: Page, text: string, what = 'input') {
  await page.getByRole('button', { name: `Paste ${what}` }).click();
  await submit(page, text);
}

/** Playwright misses Firefox's downloads, so this watches their folder. The file is empty until it is whole. */
async function savedInto(folder: string, click: () => Promise<void>) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await click();
  const whole = () => {
    const [name, ...others] = readdirSync(folder);
    const file = name && others.length === 0 && !name.endsWith('.part') && path.join(folder, name);
    return file && statSync(file, { throwIfNoEntry: false })?.size > 0 && file;
  };
  await expect.poll(whole, { timeout: 100_000, intervals: [25] }).toBeTruthy();
  return readFile(whole());
}

export async function saved(page: Page, button: string) {
  const click = () => page.getByRole('button', { name: button }).click();
  const folder = test.info().project.use.launchOptions?.downloadsPath;
  if (folder) return savedInto(folder, click);
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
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
